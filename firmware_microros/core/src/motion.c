#include "ainekio/motion.h"

void ak_motion_init(ak_motion *motion, uint32_t boot_id, bool estop) {
    /* Counting from the boot id keeps a stop that was meant for an earlier boot from ending a later command.
     */
    *motion = (ak_motion){.boot_id = boot_id, .epoch = boot_id, .latch = boot_id, .estop = estop};
    ak_servos_release(&motion->servos);
    if (!estop) {
        ak_servos_power(&motion->servos);
        ak_servos_ease_to_stand(&motion->servos);
    }
}

static void end(ak_motion *motion, ak_ending ending) {
    motion->command.phase = AK_PHASE_ENDED;
    motion->command.ending = ending;
}

static void cut_short(ak_motion *motion, ak_ending ending) {
    if (motion->command.phase == AK_PHASE_MOVING) {
        end(motion, ending);
        ak_servos_halt(&motion->servos);
    }
}

static void enforce_lease(ak_motion *motion, int64_t now_us) {
    if (now_us >= motion->lease_ends_us) {
        cut_short(motion, AK_ENDING_LEASE_EXPIRED);
    }
}

static bool is_live(const ak_motion *motion, const ak_lease *lease, int64_t now_us) {
    return lease->boot_id == motion->boot_id && lease->body_time_us <= now_us &&
           lease->body_time_us > now_us - AK_LEASE_US;
}

void ak_motion_start(ak_motion *motion, const ak_start *start, int64_t now_us) {
    const ak_phase phase = motion->command.phase;
    if (phase == AK_PHASE_MOVING || phase == AK_PHASE_CAPTURING || start->epoch != motion->epoch ||
        start->lease.sequence != motion->command.sequence + 1 || !is_live(motion, &start->lease, now_us)) {
        return;
    }
    motion->command = (ak_command){.sequence = start->lease.sequence, .id = start->id};
    ak_player_load(&motion->player, &start->trajectory);
    if (motion->estop) {
        end(motion, AK_ENDING_ESTOP);
    } else if (!ak_trajectory_valid(&start->trajectory)) {
        end(motion, AK_ENDING_BAD_TRAJECTORY);
    } else {
        motion->command.phase = AK_PHASE_MOVING;
        motion->lease_ends_us = start->lease.body_time_us + AK_LEASE_US;
        ak_servos_power(&motion->servos);
        if (start->trajectory.stand_first) {
            ak_servos_ease_to_stand(&motion->servos);
        }
    }
}

void ak_motion_renew(ak_motion *motion, const ak_lease *lease, int64_t now_us) {
    enforce_lease(motion, now_us); /* A lease that ran out since the last tick is not revived. */
    if (lease->sequence == motion->command.sequence && is_live(motion, lease, now_us) &&
        lease->body_time_us + AK_LEASE_US > motion->lease_ends_us) {
        motion->lease_ends_us = lease->body_time_us + AK_LEASE_US;
    }
}

void ak_motion_stop(ak_motion *motion, uint32_t epoch) {
    if (epoch == motion->epoch) {
        motion->epoch++;
        cut_short(motion, AK_ENDING_STOPPED);
    }
}

void ak_motion_estop(ak_motion *motion) {
    motion->estop = true;
    motion->latch++;
    motion->epoch++;
    cut_short(motion, AK_ENDING_ESTOP);
    ak_servos_release(&motion->servos);
}

void ak_motion_clear_estop(ak_motion *motion, uint32_t boot_id, uint32_t latch) {
    if (boot_id == motion->boot_id && latch == motion->latch) {
        motion->estop = false;
    }
}

void ak_motion_captured(ak_motion *motion) {
    end(motion, AK_ENDING_COMPLETED);
}

static void play(ak_motion *motion, int64_t now_us) {
    ak_servos *servos = &motion->servos;
    /* The first keyframe waits for power, and for any easing to stand. */
    if (motion->player.played_ms == 0 && ak_servos_moving(servos)) {
        return;
    }
    servos->step_cdeg = AK_FULL_STEP_CDEG;
    if (!ak_player_tick(&motion->player, servos->target_cdeg) && !ak_servos_moving(servos)) {
        motion->command.phase = AK_PHASE_CAPTURING;
        motion->command.completed_us = now_us;
    }
}

void ak_motion_tick(ak_motion *motion, int64_t now_us) {
    enforce_lease(motion, now_us);
    if (motion->command.phase == AK_PHASE_MOVING) {
        play(motion, now_us);
    }
    ak_servos_tick(&motion->servos);
}
