/* The eight commanded angles: slewed toward their targets, and powered one joint a tick.
 *
 * Angles are hundredths of a servo degree, in the order R1, R2, L1, L2, R4, R3, L3, L4. The servos give no
 * feedback, so a limp joint's angle is unknown, and it is powered at its centre. */
#ifndef AINEKIO_SERVOS_H
#define AINEKIO_SERVOS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    AK_JOINTS = 8,
    AK_TICK_MS = 20,
    AK_CENTRE_CDEG = 9000,
    AK_MAX_CDEG = 18000,
    AK_FULL_STEP_CDEG = 1200, /* A tick at 600 degrees a second, the MG90S's rated speed. */
    AK_EASE_STEP_CDEG = 600
};

typedef struct {
    uint16_t angle_cdeg[AK_JOINTS];
    uint16_t target_cdeg[AK_JOINTS];
    uint16_t step_cdeg; /* The most that an angle changes in a tick. */
    uint8_t powered;    /* Joints with an index below this get pulses. */
    bool powering;
} ak_servos;

/* Ends all pulses and forgets the targets. This is also the initial state. */
void ak_servos_release(ak_servos *servos);

/* Begins powering the joints that are limp. Nothing slews until all have power. */
void ak_servos_power(ak_servos *servos);

void ak_servos_ease_to_stand(ak_servos *servos);

/* Eases to stand if every joint has power. Otherwise holds, and powers no more of them. */
void ak_servos_halt(ak_servos *servos);

bool ak_servos_moving(const ak_servos *servos);
void ak_servos_tick(ak_servos *servos);

#endif
