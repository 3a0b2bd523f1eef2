/* Replacing the firmware over the link.
 *
 * The flash has two slots. The running program is never touched: the new one goes into the spare slot, is read back
 * and checked, and is then booted once, on trial. Unless it confirms itself, the bootloader returns to the old one at
 * the next reset. So a power cut at any moment leaves one of the two to boot.
 *
 * Only the holder of the link's key can begin. An update gives way to any motion, and to any battery but a good one.
 * Times are microseconds on the body's monotonic clock. The link task owns all of this. */
#ifndef AINEKIO_UPDATE_H
#define AINEKIO_UPDATE_H

#include "ainekio/battery.h"

enum {
    AK_DIGEST_BYTES = 32,
    AK_UPDATE_PIECE_BYTES = 1024,
    AK_UPDATE_SILENCE_US = 10000000,
    AK_TRIAL_US = 180000000, /* For new firmware to join. A poor network takes over a minute. */
    AK_TRIAL_JOINED_US = 5000000
};

typedef enum {
    AK_UPDATE_IDLE,
    AK_UPDATE_RECEIVING,
    AK_UPDATE_RESTARTING,
    AK_UPDATE_ON_TRIAL
} ak_update_state;

typedef enum {
    AK_UPDATE_OK,
    AK_UPDATE_UNSUPPORTED,
    AK_UPDATE_NOT_OPERATOR,
    AK_UPDATE_MOVING,
    AK_UPDATE_BATTERY,
    AK_UPDATE_WRONG_TARGET,
    AK_UPDATE_WRONG_HASH,
    AK_UPDATE_FLASH,
    AK_UPDATE_SILENCE
} ak_update_failure;

/* All zeros for a body whose firmware cannot be replaced. */
typedef struct {
    /* Whether `proof` is the claim's HMAC-SHA256 under the link's key. */
    bool (*proves)(const uint8_t *claim, uint32_t size, const uint8_t *proof);
    /* These three are about the spare slot. `begin` forgets what it held, and fails if the size does not fit. */
    bool (*begin)(uint32_t size);
    bool (*append)(const uint8_t *data, uint32_t size);
    bool (*read_sha256)(uint32_t size, uint8_t *sha256);
    bool (*boot_spare_once)(void);
    bool (*confirm)(void);
    void (*restart)(void);
    bool on_trial;
    uint8_t build_id[AK_DIGEST_BYTES];
} ak_slots;

/* As in BodyUpdate.msg. The proof is computed over these bytes, so the struct must have no padding. */
typedef struct {
    uint32_t ticket;
    uint32_t size_bytes;
    uint8_t sha256[AK_DIGEST_BYTES];
} ak_offer;

typedef struct {
    ak_offer offer;
    const uint8_t *proof;
    uint32_t offset;
    const uint8_t *data;
    uint32_t size;
} ak_piece;

typedef struct {
    bool commanded; /* A command is under way. */
    bool moving;    /* By a command or a reflex. */
    bool limp;
    bool joined;
    bool latches_stored; /* A restart would forget no e-stop and no mute. */
    ak_battery_level battery;
    uint32_t epoch; /* It changes at every stop. */
} ak_update_situation;

typedef struct {
    ak_slots slots;
    ak_update_state state;
    ak_update_failure failure;
    ak_offer offer; /* Its ticket is always the current one. */
    uint32_t received_bytes;
    uint32_t epoch;      /* The one in which this attempt began. */
    bool restarted;      /* The simulator's restart returns before the boot has ended. */
    int64_t deadline_us; /* For the next piece, or for the trial; 0 until the trial's first service. */
    int64_t confirm_us;  /* On trial: from when it has been joined for long enough; 0 while it is not joined. */
} ak_update;

void ak_update_init(ak_update *update, const ak_slots *slots, uint32_t boot_id);

/* Only the next piece of the current attempt counts, so each is safe to receive twice. */
void ak_update_receive(ak_update *update, const ak_piece *piece, const ak_update_situation *body, int64_t now_us);

/* Returns true if the body must lie down, so that the restart does not drop it. */
bool ak_update_service(ak_update *update, const ak_update_situation *body, int64_t now_us);

#endif
