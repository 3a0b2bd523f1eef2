#include "ainekio/stills.h"

#include <string.h>

enum {
    PROMPT_US = 50000 /* How long to wait for an acknowledgement before sending the last chunk again. */
};

/* zlib's CRC-32, four bits at a time. */
static uint32_t crc32_of(const uint8_t *data, uint32_t size) {
    uint32_t table[16];
    for (uint32_t nibble = 0; nibble < 16; nibble++) {
        table[nibble] = nibble;
        for (int bit = 0; bit < 4; bit++) {
            table[nibble] = (table[nibble] >> 1) ^ ((table[nibble] & 1U) ? 0xEDB88320U : 0U);
        }
    }
    uint32_t crc = UINT32_MAX;
    for (uint32_t at = 0; at < size; at++) {
        crc ^= data[at];
        crc = (crc >> 4) ^ table[crc & 15U];
        crc = (crc >> 4) ^ table[crc & 15U];
    }
    return ~crc;
}

void ak_stills_init(ak_stills *stills, const ak_camera *camera) {
    *stills = (ak_stills){.camera = *camera};
}

bool ak_stills_busy(const ak_stills *stills) {
    return stills->queued != stills->finished;
}

static ak_trigger *head(ak_stills *stills) {
    return &stills->triggers[stills->finished % AK_TRIGGERS];
}

static const ak_trigger *enqueue(ak_stills *stills, ak_origin origin, const ak_id *id, int64_t event_us,
                                 int64_t delay_us) {
    ak_trigger *trigger = &stills->triggers[stills->queued++ % AK_TRIGGERS];
    *trigger = (ak_trigger){.number = stills->queued,
                            .origin = origin,
                            .origin_id = *id,
                            .event_us = event_us,
                            .expose_after_us = event_us + delay_us};
    return trigger;
}

ak_still_failure ak_stills_request(ak_stills *stills, const ak_id *id, int64_t now_us) {
    for (int slot = 0; slot < AK_TRIGGERS; slot++) {
        const ak_trigger *known = &stills->triggers[slot];
        if (known->number != 0 && known->origin == AK_ORIGIN_REQUEST && strcmp(known->origin_id.text, id->text) == 0) {
            return known->failure;
        }
    }
    if (stills->queued - stills->finished < AK_TRIGGERS - 1) { /* The last slot is for a motion. */
        enqueue(stills, AK_ORIGIN_REQUEST, id, now_us, 0);
    }
    return AK_STILL_OK;
}

const ak_trigger *ak_stills_after_motion(ak_stills *stills, const ak_id *id, int64_t completed_us) {
    return enqueue(stills, AK_ORIGIN_ACTION, id, completed_us, AK_SETTLE_US);
}

static void release(ak_stills *stills) {
    if (stills->holding) {
        stills->camera.release();
        stills->holding = false;
    }
}

static void finish(ak_stills *stills, ak_still_failure failure) {
    release(stills);
    head(stills)->done = true;
    head(stills)->failure = failure;
    stills->finished++;
}

static void take_frame(ak_stills *stills) {
    stills->holding = stills->camera.take(&stills->frame);
    if (!stills->holding) {
        return;
    }
    if (stills->frame.exposure_us <= head(stills)->expose_after_us) {
        release(stills); /* It shows an earlier moment. Releasing it makes the driver expose another. */
    } else if (stills->frame.size == 0 || stills->frame.size > AK_MAX_STILL_BYTES) {
        finish(stills, AK_STILL_BAD_SIZE);
    } else {
        stills->crc32 = crc32_of(stills->frame.jpeg, stills->frame.size);
        memset(stills->unsent, 0xFF, sizeof stills->unsent);
    }
}

void ak_stills_service(ak_stills *stills, int64_t now_us) {
    if (!ak_stills_busy(stills) || now_us < head(stills)->expose_after_us) {
        return;
    }
    if (now_us - head(stills)->event_us >= AK_STILL_DEADLINE_US) {
        finish(stills, stills->holding ? AK_STILL_UNDELIVERED : AK_STILL_NO_FRAME);
    } else if (!stills->holding) {
        take_frame(stills);
    }
}

static uint32_t last_index(const ak_stills *stills) {
    return (stills->frame.size - 1) / AK_CHUNK_BYTES;
}

static uint8_t bit_of(uint32_t index) {
    return (uint8_t)(1U << (index % 8));
}

void ak_stills_acknowledge(ak_stills *stills, uint32_t number, ak_verdict verdict,
                           const uint8_t missing[AK_CHUNK_MAP_BYTES]) {
    if (!stills->holding || number != head(stills)->number) {
        return;
    }
    if (verdict == AK_VERDICT_INCOMPLETE) {
        memcpy(stills->unsent, missing, sizeof stills->unsent);
        stills->unsent[last_index(stills) / 8] |= bit_of(last_index(stills));
    } else {
        finish(stills, verdict == AK_VERDICT_RECEIVED ? AK_STILL_OK : AK_STILL_DAMAGED);
    }
}

bool ak_stills_next_chunk(ak_stills *stills, int64_t now_us, ak_chunk *chunk) {
    if (!stills->holding) {
        return false;
    }
    const uint32_t last = last_index(stills);
    uint32_t index = 0;
    while (index < last && !(stills->unsent[index / 8] & bit_of(index))) {
        index++;
    }
    const bool unsent = (stills->unsent[index / 8] & bit_of(index)) != 0;
    if (now_us - stills->sent_us < (unsent ? AK_CHUNK_GAP_US : PROMPT_US)) {
        return false;
    }
    stills->unsent[index / 8] &= (uint8_t)~bit_of(index);
    stills->sent_us = now_us;
    const uint32_t offset = index * AK_CHUNK_BYTES;
    *chunk = (ak_chunk){.trigger = head(stills),
                        .frame = &stills->frame,
                        .crc32 = stills->crc32,
                        .index = (uint16_t)index,
                        .data = stills->frame.jpeg + offset,
                        .size = (uint16_t)(index == last ? stills->frame.size - offset : AK_CHUNK_BYTES)};
    return true;
}
