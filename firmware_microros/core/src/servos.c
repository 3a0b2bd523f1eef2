#include "ainekio/servos.h"

#include <string.h>

static const uint16_t STAND_CDEG[AK_JOINTS] = {13500, 4500, 4500, 13500, 0, 18000, 0, 18000};

void ak_servos_release(ak_servos *servos) {
    *servos = (ak_servos){.step_cdeg = AK_EASE_STEP_CDEG};
    for (int joint = 0; joint < AK_JOINTS; joint++) {
        servos->angle_cdeg[joint] = AK_CENTRE_CDEG;
        servos->target_cdeg[joint] = AK_CENTRE_CDEG;
    }
}

void ak_servos_power(ak_servos *servos) {
    servos->powering = servos->powered < AK_JOINTS;
}

void ak_servos_ease_to_stand(ak_servos *servos) {
    memcpy(servos->target_cdeg, STAND_CDEG, sizeof STAND_CDEG);
    servos->step_cdeg = AK_EASE_STEP_CDEG;
}

void ak_servos_halt(ak_servos *servos) {
    if (servos->powered == AK_JOINTS) {
        ak_servos_ease_to_stand(servos);
    } else {
        servos->powering = false;
        memcpy(servos->target_cdeg, servos->angle_cdeg, sizeof servos->target_cdeg);
    }
}

bool ak_servos_moving(const ak_servos *servos) {
    return servos->powering || memcmp(servos->angle_cdeg, servos->target_cdeg, sizeof servos->angle_cdeg) != 0;
}

void ak_servos_tick(ak_servos *servos) {
    if (servos->powering) {
        /* Eight servos that start together dip the rail enough to reset the board. */
        servos->powered++;
        servos->powering = servos->powered < AK_JOINTS;
        return;
    }
    const int limit = servos->step_cdeg;
    for (int joint = 0; joint < AK_JOINTS; joint++) {
        const int wanted = servos->target_cdeg[joint] - servos->angle_cdeg[joint];
        const int step = wanted > limit ? limit : (wanted < -limit ? -limit : wanted);
        servos->angle_cdeg[joint] = (uint16_t)(servos->angle_cdeg[joint] + step);
    }
}
