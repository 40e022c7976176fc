"""Any robot task as an environment for Gymnasium or PettingZoo. Importing this registers `neatarena/Arena-v0`."""

from importlib.util import find_spec

if not (find_spec("gymnasium") and find_spec("pettingzoo")):
    raise ModuleNotFoundError("the environments need the gym extra; get it with: pip install gymnasium pettingzoo")

import gymnasium

from .parallel import ArenaParallelEnv, parallel_env
from .single import ArenaEnv
from .vector import ArenaVectorEnv

gymnasium.register("neatarena/Arena-v0", f"{__name__}:ArenaEnv", vector_entry_point=f"{__name__}:ArenaVectorEnv")

__all__ = ["ArenaEnv", "ArenaParallelEnv", "ArenaVectorEnv", "parallel_env"]
