# Whether the body may move, and why not. Latched; sent on every change and twice a second.

builtin_interfaces/Time stamp  # When it was sent.
uint32 permit                  # Changes with every stop and every start of the safety node; never 0.
string lockout                 # Code of the reason why every command would be refused; empty if none.
string lockout_message         # That reason as a sentence, with what to do.
string command_id              # The command under way; empty if none.
string command                 # Its motion's name.
bool body_connected            # If false, the fields below are the last that were heard.
bool simulated                 # The body is the simulator.
bool moving                    # The servos are moving.
bool estop                     # An e-stop is latched, or is waiting to be delivered.
string battery                 # "unknown", "absent", "ok" or "low".
float32 battery_voltage        # Volts; NaN when unknown.
