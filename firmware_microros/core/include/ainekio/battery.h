/* The state of the 2S pack, from voltage readings. A sag under load must last three readings to count. */
#ifndef AINEKIO_BATTERY_H
#define AINEKIO_BATTERY_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    AK_BATTERY_UNKNOWN,
    AK_BATTERY_ABSENT,
    AK_BATTERY_OK,
    AK_BATTERY_LOW
} ak_battery_level;

/* All zeros is the initial state. */
typedef struct {
    ak_battery_level level;
    uint16_t millivolts; /* 0 when unknown. */
    bool pack_seen;
    uint8_t disagreeing; /* Readings in a row that suggest another level. */
} ak_battery;

/* A negative reading is a failed measurement. */
void ak_battery_update(ak_battery *battery, int32_t millivolts);

#endif
