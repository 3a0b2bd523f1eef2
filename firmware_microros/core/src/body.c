#include "ainekio/body.h"

#include <stddef.h>
#include <string.h>

enum {
    BATTERY_PERIOD_US = 1000000
};

/* The stored latch: a tag, the format's version, the state and its complement. */
static const uint8_t RECORD_CLEAR[AK_LATCH_RECORD_BYTES] = {'E', 1, 0x00, 0xFF};
static const uint8_t RECORD_LATCHED[AK_LATCH_RECORD_BYTES] = {'E', 1, 0xFF, 0x00};

/* Any record but the clear one counts as latched, so a write that a power cut tore fails safe. */
static bool load_estop(const ak_drivers *drivers) {
    uint8_t record[AK_LATCH_RECORD_BYTES] = {0};
    const int32_t size = drivers->load_latch(record);
    return size >= 0 && (size != AK_LATCH_RECORD_BYTES || memcmp(record, RECORD_CLEAR, sizeof record) != 0);
}

void ak_body_init(ak_body *body, const ak_drivers *drivers, uint32_t boot_id) {
    *body = (ak_body){.drivers = *drivers, .stored_estop = load_estop(drivers)};
    ak_motion_init(&body->motion, boot_id, body->stored_estop);
    ak_stills_init(&body->stills, &drivers->camera);
}

void ak_body_tick(ak_body *body, int64_t now_us) {
    body->drivers.lock();
    ak_motion_tick(&body->motion, now_us);
    const ak_servos servos = body->motion.servos;
    body->drivers.unlock();
    body->drivers.write_servos(servos.angle_cdeg, servos.powered);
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

void ak_body_estop(ak_body *body) {
    body->drivers.lock();
    ak_motion_estop(&body->motion);
    body->drivers.unlock();
}

void ak_body_clear_estop(ak_body *body, uint32_t boot_id, uint32_t latch) {
    body->drivers.lock();
    ak_motion_clear_estop(&body->motion, boot_id, latch);
    body->drivers.unlock();
}

/* A completed command ends only when its still is done, so its result can never precede the still. */
static void follow_capture(ak_body *body) {
    const ak_command *command = &body->motion.command;
    if (command->phase != AK_PHASE_CAPTURING) {
        return;
    }
    if (body->pending_still == NULL) {
        body->pending_still = ak_stills_after_motion(&body->stills, &command->id, command->completed_us);
    } else if (body->pending_still->done) {
        body->still_failure = body->pending_still->failure;
        body->still_number = body->still_failure == AK_STILL_OK ? body->pending_still->number : 0;
        body->pending_still = NULL;
        ak_motion_captured(&body->motion);
    }
}

static void describe(const ak_body *body, ak_report *report) {
    const ak_motion *motion = &body->motion;
    const ak_command *command = &motion->command;
    const bool completed = command->phase == AK_PHASE_ENDED && command->ending == AK_ENDING_COMPLETED;
    *report = (ak_report){.boot_id = motion->boot_id,
                          .epoch = motion->epoch,
                          .latch = motion->latch,
                          .estop = motion->estop,
                          .moving = command->phase == AK_PHASE_MOVING || ak_servos_moving(&motion->servos),
                          .battery = body->battery,
                          .command = *command,
                          .cycles_done = motion->player.cycles_done,
                          .played_ms = motion->player.played_ms,
                          .still_number = completed ? body->still_number : 0,
                          .still_failure = completed ? body->still_failure : AK_STILL_OK};
    memcpy(report->angle_cdeg, motion->servos.angle_cdeg, sizeof report->angle_cdeg);
}

void ak_body_service(ak_body *body, int64_t now_us, ak_report *report) {
    if (now_us >= body->battery_due_us) {
        ak_battery_update(&body->battery, body->drivers.read_battery());
        body->battery_due_us = now_us + BATTERY_PERIOD_US;
    }
    ak_stills_service(&body->stills, now_us);

    body->drivers.lock();
    follow_capture(body);
    describe(body, report);
    body->drivers.unlock();

    if (report->estop != body->stored_estop &&
        body->drivers.store_latch(report->estop ? RECORD_LATCHED : RECORD_CLEAR)) {
        body->stored_estop = report->estop;
    }
}
