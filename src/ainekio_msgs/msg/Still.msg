# A picture and its cause. Its exposure began after that cause, by the body's clock.

string ORIGIN_REQUEST=request
string ORIGIN_ACTION=action
string ORIGIN_UTTERANCE=utterance

string id                          # Unique: the body's boot id and its number for the still.
string origin                      # ORIGIN_*.
string origin_id                   # The request's, action's or utterance's id.
uint32 boot_id                     # The boot whose clock the two times are on.
int64 event_time_us                # When the request arrived, the motion ended or the utterance closed, in microseconds.
int64 exposure_time_us             # When the exposure began, in microseconds.
uint16 width                       # Pixels.
uint16 height                      # Pixels.
sensor_msgs/CompressedImage image  # Exactly one JPEG, stamped at the start of exposure.
