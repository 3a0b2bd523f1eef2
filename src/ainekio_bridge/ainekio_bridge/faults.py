"""What can go wrong between the robot and MetaHuman: a stable code, and words that say what to do."""

from ainekio_bridge.ports import Fault
from ainekio_common.causes import CANCELLED, EXPIRED, REJECTED, Cause

TOKEN_VARIABLE = "MH_ENVIRONMENT_BRIDGE_TOKEN"
GATEWAY_TOKEN_VARIABLE = "MH_ENVIRONMENT_ADAPTER_TOKEN"
PASSWORD_VARIABLE = "MH_PASSWORD"

# Of the link.
STARTING = Fault("starting", "The bridge connects to MetaHuman once the body answers.")
SILENT = Fault("silent", "MetaHuman's stream has fallen silent, so it is being opened again. Check the network.")
DELIVERY_OFF = Fault(
    "delivery_off", "MetaHuman will send no actions until Action Delivery is switched on in its Agent Monitor."
)
NO_AGENT = Fault(
    "no_agent", "MetaHuman's agent is not connected to the gateway. Start Environment Bridge in its Agent Monitor."
)
SIGNED_OUT = Fault("no_user", "MetaHuman runs its model only for its owner. Sign in to it, and unlock that profile.")
BLOCKED = Fault(
    "blocked",
    "MetaHuman waits for the result of an action that never arrived, so the robot takes a new session id. "
    "Restart MetaHuman and then Ainekio to have the old one back.",
)

# Of voice.
NO_LOGIN = Fault(
    "no_login",
    f"Motion works, but voice and replies need the owner's MetaHuman login: metahuman_user:=NAME, "
    f"and the password in {PASSWORD_VARIABLE}.",
)
LOGGING_IN = Fault("starting", "The bridge logs in to MetaHuman once it is connected.")
SPEECH_OFF = Fault("speech_off", "MetaHuman's audio output is Off, so the robot gets no replies. Choose another.")
NO_KOKORO = Fault("no_kokoro", "MetaHuman speaks through Body Control only with Kokoro. Choose that, or Browser.")
NO_SPEECH_FOLDER = Fault(
    "no_speech_folder",
    "MetaHuman's audio output is Body Control, which renders replies into a folder. Set the parameter speech_folder "
    "to that, or choose Browser, or use gateway:=true.",
)
NO_SPEECH_YET = Fault(
    "no_speech_yet",
    "No speech has come from MetaHuman yet. Through the gateway it comes only if MetaHuman's audio output is Body "
    "Control, with Kokoro: Off and Browser send the robot none.",
)
AGENT_HAS_NO_SPEECH = Fault(
    NO_SPEECH_YET.code,
    "This MetaHuman's agent passes on no speech. For replies, connect with metahuman_url, or update to ainekio-os.",
)

# Of an action.
NOT_ADMITTED = Cause("not_admitted", REJECTED, "MetaHuman did not admit the action's bodyLease. Send it again.")
ASKED_BEFORE_STOP = Cause(
    "stopped", CANCELLED, "It may answer a line that a stop has since ended. A person must ask the robot again."
)
CANCELLED_UNSEEN = Cause("withdrawn", CANCELLED, "The action was cancelled before it reached the robot.")
BRAIN_GONE = Cause("owner_gone", CANCELLED, "MetaHuman ceased to answer, so the robot stood still. Check the network.")
SHUT_DOWN = Cause("shut_down", CANCELLED, "The action came as the robot's software was closing. Send it again.")
TOO_MANY_ACTIONS = Cause("busy", REJECTED, "The robot has {count} actions under way. Send one at a time.")

# Of a person's words.
NO_BRAIN = Cause("no_brain", REJECTED, "MetaHuman did not get the line. {why}")
NO_USER = Cause("no_user", REJECTED, "MetaHuman runs its model only for a user. {advice}")
TOO_MANY_LINES = Cause("busy", REJECTED, "{count} lines are waiting for MetaHuman. Say it again in a moment.")
OVER_BUDGET = Cause(
    "over_budget", EXPIRED, "MetaHuman ignores a robot after 8 observations in a minute. Say it again in a moment."
)
TOO_LATE = Cause("stale", EXPIRED, "MetaHuman did not get the line within {life_s:.0f} s. {why}")
OVERTAKEN = Cause("stopped", CANCELLED, "A stop came before MetaHuman had the line. Say it again if it still holds.")
