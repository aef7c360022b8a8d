from .display import balance_chart as balance_chart
from .replaying import Replay as Replay
from .replaying import replay as replay
from .results import Run as Run
from .settings import Settings as Settings
from .simulation import ScriptError as ScriptError
from .simulation import simulate as simulate
