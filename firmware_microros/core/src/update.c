#include "ainekio/update.h"

#include <string.h>

/* Places in an ESP-IDF program: its header, and then the description that follows its first segment's header. */
enum {
    IMAGE_MAGIC = 0xE9,
    CHIP_AT = 12,
    ESP32S3 = 9,
    PROJECT_AT = 80
};

static const char PROJECT[] = "ainekio";
static const char PURPOSE[] = "ainekio update";

void ak_update_init(ak_update *update, const ak_slots *slots, uint32_t boot_id) {
    /* Counting from the boot id keeps an earlier boot's proof from being used again. */
    *update = (ak_update){
        .slots = *slots, .state = slots->on_trial ? AK_UPDATE_ON_TRIAL : AK_UPDATE_IDLE, .offer.ticket = boot_id};
}

/* Returns whether it has failed. */
static bool fail_on(ak_update *update, ak_update_failure failure) {
    if (failure != AK_UPDATE_OK) {
        update->state = AK_UPDATE_IDLE;
        update->failure = failure;
        update->offer.ticket++;
        update->received_bytes = 0;
    }
    return failure != AK_UPDATE_OK;
}

/* A write to flash stalls the servo tick. Lying down for the restart is the update's own motion, so a stop ends
 * the update. */
static ak_update_failure objection(const ak_update *update, const ak_update_situation *body) {
    if (body->battery != AK_BATTERY_OK) {
        return AK_UPDATE_BATTERY;
    }
    const bool moves = body->commanded || (body->moving && update->state != AK_UPDATE_RESTARTING);
    return moves || body->epoch != update->epoch ? AK_UPDATE_MOVING : AK_UPDATE_OK;
}

static bool proven(const ak_slots *slots, const ak_piece *piece) {
    uint8_t claim[sizeof PURPOSE - 1 + sizeof piece->offer];
    memcpy(claim, PURPOSE, sizeof PURPOSE - 1);
    memcpy(claim + sizeof PURPOSE - 1, &piece->offer, sizeof piece->offer); /* Every target is little-endian. */
    return slots->proves(claim, sizeof claim, piece->proof);
}

static bool for_this_board(const ak_piece *first) {
    const uint8_t *data = first->data;
    return first->size >= PROJECT_AT + sizeof PROJECT && data[0] == IMAGE_MAGIC && data[CHIP_AT] == ESP32S3 &&
           data[CHIP_AT + 1] == 0 && memcmp(data + PROJECT_AT, PROJECT, sizeof PROJECT) == 0;
}

static ak_update_failure begin(ak_update *update, const ak_piece *first, const ak_update_situation *body) {
    if (update->slots.begin == NULL) {
        return AK_UPDATE_UNSUPPORTED;
    }
    if (!proven(&update->slots, first)) {
        return AK_UPDATE_NOT_OPERATOR;
    }
    if (!for_this_board(first)) {
        return AK_UPDATE_WRONG_TARGET;
    }
    update->epoch = body->epoch;
    if (objection(update, body) != AK_UPDATE_OK) {
        return objection(update, body);
    }
    update->state = AK_UPDATE_RECEIVING;
    update->offer = first->offer;
    return update->slots.begin(first->offer.size_bytes) ? AK_UPDATE_OK : AK_UPDATE_FLASH;
}

static ak_update_failure append(ak_update *update, const ak_piece *piece) {
    uint8_t sha256[AK_DIGEST_BYTES];
    if (!update->slots.append(piece->data, piece->size)) {
        return AK_UPDATE_FLASH;
    }
    update->received_bytes += piece->size;
    if (update->received_bytes < update->offer.size_bytes) {
        return AK_UPDATE_OK;
    }
    if (!update->slots.read_sha256(update->received_bytes, sha256)) {
        return AK_UPDATE_FLASH;
    }
    update->state = AK_UPDATE_RESTARTING;
    return memcmp(sha256, update->offer.sha256, sizeof sha256) == 0 ? AK_UPDATE_OK : AK_UPDATE_WRONG_HASH;
}

void ak_update_receive(ak_update *update, const ak_piece *piece, const ak_update_situation *body, int64_t now_us) {
    const ak_offer *offer = &piece->offer;
    if (offer->ticket != update->offer.ticket || piece->offset != update->received_bytes || piece->size == 0 ||
        (uint64_t)piece->offset + piece->size > offer->size_bytes) {
        return;
    }
    if (update->state == AK_UPDATE_IDLE && fail_on(update, begin(update, piece, body))) {
        return;
    }
    if (update->state == AK_UPDATE_RECEIVING && memcmp(offer, &update->offer, sizeof *offer) == 0 &&
        !fail_on(update, objection(update, body))) {
        update->deadline_us = now_us + AK_UPDATE_SILENCE_US;
        (void)fail_on(update, append(update, piece));
    }
}

/* Returns true if the new firmware must be rolled back. If it is joined when its time is up, it may still be kept. */
static bool judge_trial(ak_update *update, const ak_update_situation *body, int64_t now_us) {
    if (update->deadline_us == 0) {
        update->deadline_us = now_us + AK_TRIAL_US;
    }
    if (!body->joined) {
        update->confirm_us = 0;
        return now_us >= update->deadline_us;
    }
    if (update->confirm_us == 0) {
        update->confirm_us = now_us + AK_TRIAL_JOINED_US;
    } else if (now_us >= update->confirm_us && !body->moving) {
        update->confirm_us = 0;
        update->state = update->slots.confirm() ? AK_UPDATE_IDLE : AK_UPDATE_ON_TRIAL;
    }
    return false;
}

bool ak_update_service(ak_update *update, const ak_update_situation *body, int64_t now_us) {
    if (update->restarted) {
        return false;
    }
    if (update->state == AK_UPDATE_ON_TRIAL) {
        if (!judge_trial(update, body, now_us)) {
            return false;
        }
    } else if (update->state == AK_UPDATE_IDLE || fail_on(update, objection(update, body))) {
        return false;
    } else if (update->state == AK_UPDATE_RECEIVING) {
        (void)fail_on(update, now_us >= update->deadline_us ? AK_UPDATE_SILENCE : AK_UPDATE_OK);
        return false;
    }
    if (body->moving || !body->limp) {
        return !body->moving;
    }
    if (update->state == AK_UPDATE_ON_TRIAL || (body->latches_stored && update->slots.boot_spare_once())) {
        update->restarted = true;
        update->slots.restart();
    } else {
        (void)fail_on(update, AK_UPDATE_FLASH);
    }
    return false;
}
