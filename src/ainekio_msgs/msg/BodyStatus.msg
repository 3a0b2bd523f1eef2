# Body link, body to safety: sent every 200 ms, on every change, and in answer to every start, lease and stop.
# It repeats the last command's result until the next start replaces it, which is that result's acknowledgement.

uint16 PROTOCOL=1              # Raised whenever a message of the body link changes.

uint8 PHASE_NONE=0             # No command since boot.
uint8 PHASE_MOVING=1
uint8 PHASE_CAPTURING=2        # The motion is complete and its still is on the way.
uint8 PHASE_ENDED=3

uint8 ENDING_COMPLETED=0
uint8 ENDING_STOPPED=1
uint8 ENDING_LEASE_EXPIRED=2
uint8 ENDING_ESTOP=3
uint8 ENDING_BAD_TRAJECTORY=4  # Refused whole; nothing moved.

uint8 BATTERY_UNKNOWN=0        # Not measured yet, or the measurement fails.
uint8 BATTERY_ABSENT=1         # No pack seen since boot: the board runs on USB.
uint8 BATTERY_OK=2
uint8 BATTERY_LOW=3

uint16 protocol                # The body's PROTOCOL. It is the first field in every version.
uint32 boot_id                 # Random, and new at every boot.
int64 body_time_us             # The body's monotonic clock, in microseconds.
uint32 epoch                   # Changes once for each distinct stop.
bool simulated                 # The hardware is the simulator's.
bool moving                    # A trajectory or a reflex is moving the servos.
bool estop                     # The e-stop is latched.
uint32 latch                   # Changes with every e-stop received.
uint8 battery                  # BATTERY_*.
uint16 battery_mv              # Millivolts; 0 when unknown.

uint32 sequence                # The last command's number; 0 before the first.
uint8 phase                    # PHASE_* of that command.
uint8 ending                   # ENDING_*, once it has ended.
uint16 cycles_done             # Whole cycles of its loop played.
uint32 played_ms               # Milliseconds of its keyframes played.
uint32 still_number            # Its still, which the host has acknowledged; else 0.
uint8 still_failure            # StillFailure.*: why a completed command has no still.
string<=64 command_id          # Its id, from BodyStart.
