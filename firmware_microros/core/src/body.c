#include "ainekio/body.h"

#include <string.h>

enum {
    POWER_DOWN_US = 60000000, /* After a cut-off. Until then the host can be told why, even after a boot. */
    BATTERY_PERIOD_MS = 100,
    ASKED_FACE_US = 1500000,
    BATTERY_MAX_GAP_MS = 1000 /* One reading vouches for no longer, however long it was since the last. */
};

void ak_body_init(ak_body *body, const ak_drivers *drivers, uint32_t boot_id, bool after_fault) {
    ak_calibration calibration;
    memset(body, 0, sizeof *body); /* A compound literal of this size could land on the stack. */
    body->drivers = *drivers;
    body->stored_estop = ak_load_latch(&drivers->flash, AK_SLOT_LATCH);
    body->stored_mute = ak_load_latch(&drivers->flash, AK_SLOT_MUTE);
    body->stored_cutoff = ak_load_latch(&drivers->flash, AK_SLOT_CUTOFF);
    body->stored_trial = ak_load_latch(&drivers->flash, AK_SLOT_TRIAL);
    body->calibration_number = ak_load_calibration(&drivers->flash, &calibration);
    ak_motion_init(&body->motion, boot_id, body->stored_estop, &calibration);
    body->motion.on_trial = body->stored_trial;
    body->motion.servos.cannot_go_limp = drivers->cannot_go_limp;
    ak_stills_init(&body->stills, &drivers->camera);
    ak_preview_init(&body->preview, &drivers->camera);
    ak_hearing_init(&body->hearing, drivers->read_microphone, &body->stills, boot_id, body->stored_mute);
    ak_speech_init(&body->speech, &drivers->speaker, boot_id);
    ak_update_init(&body->update, &drivers->slots, boot_id);

    body->battery.cut_off = body->stored_cutoff;
    if (drivers->read_battery == NULL) {
        body->battery.level = AK_BATTERY_NONE;
    } else {
        ak_battery_update(&body->battery, drivers->read_battery(), 0);
    }
    ak_motion_set_cutoff(&body->motion, body->battery.level == AK_BATTERY_CUTOFF);
    /* It stands up only on a good pack. With no pack, one that is switched on later would start all the servos
     * together. On a low pack, or after a fault, the load may reset the board, which would then try again at every
     * boot. A pack that cannot be measured has no cut-off to protect it. */
    if (!after_fault && body->battery.level == AK_BATTERY_OK) {
        ak_motion_stand_up(&body->motion);
    }
}

void ak_body_tick(ak_body *body, int64_t now_us) {
    const uint16_t lag_cdeg = body->drivers.servo_lag_cdeg == NULL ? 0 : body->drivers.servo_lag_cdeg();
    body->drivers.lock();
    body->motion.servos.lag_cdeg = lag_cdeg;
    ak_motion_tick(&body->motion, now_us);
    const ak_servos servos = body->motion.servos;
    body->drivers.unlock();
    body->drivers.write_servos(servos.output_cdeg, servos.frozen ? 0 : servos.powered);
}

void ak_body_start(ak_body *body, const ak_start *start, int64_t now_us) {
    body->drivers.lock();
    ak_motion_start(&body->motion, start, now_us);
    body->drivers.unlock();
}

void ak_body_renew(ak_body *body, const ak_lease *lease, int64_t now_us) {
    body->drivers.lock();
    ak_motion_renew(&body->motion, lease, now_us);
    body->drivers.unlock();
}

void ak_body_stop(ak_body *body, uint32_t epoch) {
    body->drivers.lock();
    ak_motion_stop(&body->motion, epoch);
    body->drivers.unlock();
}

void ak_body_estop(ak_body *body, uint32_t boot_id, uint32_t latch) {
    body->drivers.lock();
    const bool taken = ak_motion_estop(&body->motion, boot_id, latch);
    body->drivers.unlock();
    if (taken) {
        ak_speech_end(&body->speech, AK_SPEECH_ESTOP);
    }
}

void ak_body_clear_estop(ak_body *body, uint32_t boot_id, uint32_t latch) {
    body->drivers.lock();
    ak_motion_clear_estop(&body->motion, boot_id, latch);
    body->drivers.unlock();
}

void ak_body_calibrate(ak_body *body, const ak_lease *lease, const ak_calibration *calibration, int64_t now_us) {
    body->drivers.lock();
    const bool allowed = ak_motion_is_live(&body->motion, lease, now_us) && !ak_motion_moving(&body->motion);
    body->drivers.unlock();
    if (allowed && lease->sequence == body->calibration_number + 1 && ak_calibration_valid(calibration) &&
        ak_store_calibration(&body->drivers.flash, lease->sequence, calibration)) {
        body->calibration_number = lease->sequence;
        body->drivers.lock();
        body->motion.calibration = *calibration;
        body->motion.on_trial = false;
        body->drivers.unlock();
    }
}

static ak_update_situation situation_for_update(const ak_body *body) {
    body->drivers.lock();
    const ak_phase phase = body->motion.command.phase;
    const ak_update_situation situation = {.commanded = phase == AK_PHASE_MOVING || phase == AK_PHASE_CAPTURING,
                                           .moving = ak_motion_moving(&body->motion),
                                           .limp = body->motion.servos.powered == 0,
                                           .joined = body->connection == AK_CONNECTED,
                                           .latches_stored = body->stored_estop == body->motion.estop &&
                                                             body->stored_mute == body->hearing.muted,
                                           .battery = body->battery.level,
                                           .epoch = body->motion.epoch};
    body->drivers.unlock();
    return situation;
}

void ak_body_update(ak_body *body, const ak_piece *piece, int64_t now_us) {
    const ak_update_situation situation = situation_for_update(body);
    ak_update_receive(&body->update, piece, &situation, now_us);
}

/* A completed command ends only when its still is done, so its result can never precede the still. */
static void follow_capture(ak_body *body) {
    const ak_command *command = &body->motion.command;
    if (command->phase != AK_PHASE_CAPTURING) {
        return;
    }
    if (body->still_sequence != command->sequence) {
        body->still_sequence = command->sequence;
        ak_stills_after_motion(&body->stills, &command->id, command->completed_us, &body->still);
    } else if (body->still.done) {
        ak_motion_captured(&body->motion);
    }
}

static void describe(const ak_body *body, ak_report *report) {
    const ak_motion *motion = &body->motion;
    const ak_servos *servos = &motion->servos;
    const bool captured = body->still_sequence == motion->command.sequence && body->still.done;
    const ak_still_failure failure = captured ? body->still.failure : AK_STILL_OK;
    *report = (ak_report){.boot_id = motion->boot_id,
                          .epoch = motion->epoch,
                          .latch = motion->latch,
                          .estop = motion->estop,
                          .moving = ak_motion_moving(motion),
                          .powered = servos->powered,
                          .face = motion->face,
                          .battery = body->battery,
                          .calibration_number = body->calibration_number,
                          .calibration = motion->calibration,
                          .command = motion->command,
                          .cycles_done = motion->player.cycles_done,
                          .played_ms = motion->player.played_ms,
                          .still_number = captured && failure == AK_STILL_OK ? body->still.number : 0,
                          .still_failure = failure};
    for (int joint = 0; joint < AK_JOINTS; joint++) {
        report->target_cdeg[joint] = servos->target_cdeg[joint];
        report->angle_cdeg[joint] = ak_calibration_joint(&servos->calibration, joint, servos->output_cdeg[joint]);
    }
}

static void read_battery(ak_body *body, int64_t now_us) {
    const int64_t gap_ms = (now_us - body->battery_read_us) / 1000;
    if (gap_ms >= BATTERY_PERIOD_MS && body->battery.level != AK_BATTERY_NONE) {
        ak_battery_update(&body->battery, body->drivers.read_battery(),
                          (uint16_t)(gap_ms < BATTERY_MAX_GAP_MS ? gap_ms : BATTERY_MAX_GAP_MS));
        body->battery_read_us = now_us;
    }
}

static void store_latch(ak_body *body, ak_slot slot, bool *stored, bool latched) {
    if (latched == *stored) {
        return;
    }
    if (ak_store_latch(&body->drivers.flash, slot, latched)) {
        *stored = latched;
    } else {
        ak_warnings_write(&body->warnings,
                          "flash: cannot be written, so a reboot will forget an e-stop, a mute or a cut-off\n");
    }
}

void ak_body_show_face(ak_body *body, uint8_t face, int64_t now_us) {
    body->asked_face = face;
    body->asked_face_until_us = face == AK_FACE_KEEP ? 0 : now_us + ASKED_FACE_US;
}

static void show_face(ak_body *body, const ak_report *report, int64_t now_us) {
    const ak_situation situation = {.expression = report->face,
                                    .talking = ak_speech_under_way(&body->speech) && body->speech.played_samples > 0,
                                    .asking_again = now_us < body->hearing.asking_until_us,
                                    .estop = report->estop,
                                    .battery = report->battery.level,
                                    .connection = body->connection};
    const ak_look look = ak_face_look(&situation, now_us);
    body->face_due_us = ak_face_due_us(&situation, now_us);
    if (body->screen_number == 0 || memcmp(&look, &body->look, sizeof look) != 0) {
        body->look = look;
        body->screen_number++;
        ak_face_draw(&look, &body->screen);
        if (body->drivers.show != NULL) {
            body->drivers.show(&body->screen);
        }
    }
}

/* An update or a cut-off may end this boot, so this comes after the latches are stored. */
static void follow_update_and_cutoff(ak_body *body, bool was_moving, int64_t now_us) {
    ak_update_situation situation = situation_for_update(body);
    situation.moving = situation.moving || was_moving; /* Then a mute is still waiting to be stored. */
    if (ak_update_service(&body->update, &situation, now_us)) {
        body->drivers.lock();
        ak_motion_retire(&body->motion);
        body->drivers.unlock();
    }
    if (situation.battery != AK_BATTERY_CUTOFF || body->power_down_us == 0) {
        body->power_down_us = now_us + POWER_DOWN_US;
    } else if (now_us >= body->power_down_us && body->drivers.power_down != NULL) {
        body->drivers.power_down();
    }
}

void ak_body_service(ak_body *body, int64_t now_us, ak_report *report) {
    const bool was_measured = body->battery.level != AK_BATTERY_UNKNOWN;
    read_battery(body, now_us);
    ak_preview_service(&body->preview, ak_stills_busy(&body->stills), now_us);
    ak_stills_service(&body->stills, now_us);

    body->drivers.lock();
    ak_motion_set_cutoff(&body->motion, body->battery.level == AK_BATTERY_CUTOFF);
    if (was_measured && body->battery.level == AK_BATTERY_UNKNOWN) {
        ak_motion_lie_down(&body->motion); /* Even holding a pose would drain a pack that nothing watches. */
    }
    follow_capture(body);
    describe(body, report);
    const bool on_trial = body->motion.on_trial;
    body->drivers.unlock();

    store_latch(body, AK_SLOT_LATCH, &body->stored_estop, report->estop);
    /* These two are set even while the body moves, since that very motion may brown the board out. */
    store_latch(body, AK_SLOT_CUTOFF, &body->stored_cutoff, body->battery.cut_off);
    if (on_trial || !report->moving) {
        store_latch(body, AK_SLOT_TRIAL, &body->stored_trial, on_trial);
    }
    report->estop_stored = body->stored_estop == report->estop;

    ak_speech_service(&body->speech, now_us);
    ak_hearing_service(&body->hearing, ak_speech_under_way(&body->speech), report->moving, now_us);
    if (!report->moving) { /* A write to flash can stall the tick. */
        store_latch(body, AK_SLOT_MUTE, &body->stored_mute, body->hearing.muted);
    }
    if (now_us < body->asked_face_until_us) {
        report->face = body->asked_face;
    }
    show_face(body, report, now_us);
    follow_update_and_cutoff(body, report->moving, now_us);
}
