#include "ainekio/battery.h"

enum {
    ABSENT_MV = 250,
    LOW_MV = 7000,
    RECOVERED_MV = 7200,
    READINGS_TO_CHANGE = 3
};

static ak_battery_level suggested(const ak_battery *battery, int32_t millivolts) {
    if (millivolts < 0) {
        return AK_BATTERY_UNKNOWN;
    }
    if (!battery->pack_seen) {
        return AK_BATTERY_ABSENT;
    }
    return millivolts < (battery->level == AK_BATTERY_LOW ? RECOVERED_MV : LOW_MV) ? AK_BATTERY_LOW : AK_BATTERY_OK;
}

void ak_battery_update(ak_battery *battery, int32_t millivolts) {
    /* Once a pack has been seen, no voltage means a flat one whose protection has cut in. */
    battery->pack_seen = battery->pack_seen || millivolts > ABSENT_MV;
    const ak_battery_level level = suggested(battery, millivolts);
    if (level == battery->level || battery->level == AK_BATTERY_UNKNOWN ||
        ++battery->disagreeing == READINGS_TO_CHANGE) {
        battery->level = level;
        battery->disagreeing = 0;
    }
    if (millivolts >= 0) {
        battery->millivolts = (uint16_t)millivolts;
    } else if (battery->level == AK_BATTERY_UNKNOWN) {
        battery->millivolts = 0;
    }
}
