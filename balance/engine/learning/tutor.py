"""Finding the network for each `learned` in a job: shipped with the game, kept in the cache, or trained now."""

import json
import pickle
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from balance.engine.agent import Bot, Layer
from balance.engine.game import Game
from balance.engine.job import Job, Player
from balance.engine.keys import Keys, digest, source_digest
from balance.engine.learning.agent import LEARNED, Learned
from balance.engine.learning.course import PUPIL, Course, Training, is_plain, situation, with_bots
from balance.engine.learning.network import Network
from balance.engine.learning.saved import bot_bytes, read_bot
from balance.engine.linking import Linker
from balance.engine.native import store
from balance.engine.ruleset import RuleSet
from balance.engine.search.agent import Networked, Search
from balance.engine.sides import SideFinder
from balance.errors import BadInput

SHIPPED = "learned.bot"  # in a game's own folder
MORE_SHIPPED = "learned.*.bot"  # for rules that the first doesn't know


class Listener(Protocol):
    def training(self, what: str, share: float) -> None:
        """Some training is under way, and this share of it is done."""

    def note(self, message: str) -> None: ...


class Silence:
    def training(self, what: str, share: float) -> None:
        pass

    def note(self, message: str) -> None:
        pass


def needs_network(layer: Layer) -> bool:
    return issubclass(layer.cls._played(layer).cls, Networked) and layer.network is None


def file_name(network: Network) -> str:
    return f"learned-{network.digest}.bot"


def saved(layer: Layer, network: Network, file: Path | None = None) -> Layer:
    """`learned` with a network, which commands name by its file. Without one, it is saved in the cache."""
    file = file or store.write_file(file_name(network), bot_bytes(network))
    playing = replace(layer, changes=tuple(change for change in layer.changes if change[0] == "lookahead"))
    return replace(layer, network=network, saved_as=playing.text(file.as_posix()))


def course_for(layer: Layer, jobs: Sequence[Job]) -> Course:
    return Course.self_play(jobs, layer.values["effort"], layer.values["seed"])


def with_networks(job: Job, taught: Callable[[Layer], Layer]) -> Job:
    """A job with each `learned` layer as `taught`. Search takes the network under it, or else plain `learned`'s."""

    def changed(bot: Bot) -> Bot:
        layers: list[Layer] = []
        for layer in bot.layers:
            if layer.cls is Learned:
                layer = taught(layer)
            elif needs_network(layer) and layers and layers[-1].network:
                layer = replace(layer, network=layers[-1].network)
            elif needs_network(layer) and bot != PUPIL:
                plain = taught(LEARNED)
                layer = replace(
                    layer, network=plain.network, saved_as=plain.saved_as and f"{plain.saved_as}+{layer.spec}"
                )
            layers.append(layer)
        return Bot(tuple(layers))

    needed = any(layer.network or needs_network(layer) for player in job.players for layer in player.bot.layers)
    return with_bots(job, cache(changed)) if needed else job


@cache
def _shipped(game: Game) -> dict[Network, Mapping[str, Any]]:
    """The bots that a game which is a package brings along, with what the JSON file beside each says of it.

    One that was made for another version of the game is passed over.
    """
    home, found = Path(getattr(sys.modules.get(game.module), "__file__", None) or ""), {}
    is_package = home.name and not game.source.endswith(".py")
    for file in [home.with_name(SHIPPED), *sorted(home.parent.glob(MORE_SHIPPED))] if is_package else ():
        with suppress(BadInput):
            network, beside = read_bot(file, game), file.with_suffix(".json")
            about = json.loads(beside.read_text(encoding="utf-8")) if beside.is_file() else {}
            if network.subject.version == str(game.version) and about.get("digest", network.digest) == network.digest:
                found[network] = about
    return found


def about_shipped(game: Game, network: Network) -> Mapping[str, Any]:
    """What is known of a shipped bot, if anything: the `rules` that it met, and what a `best_reply` to it wins."""
    return _shipped(game).get(network, {})


def _shipped_for(jobs: Sequence[Job]) -> Network | None:
    return next((one for one in _shipped(jobs[0].game) if all(_covers(one, job) for job in jobs)), None)


def is_shipped(rules: RuleSet) -> bool:
    """Whether plain `learned` needs no training under these rules."""
    return _shipped_for([Job(rules, [Player(PUPIL)])]) is not None


def _covers(network: Network, job: Job) -> bool:
    """Each rule may be within what a network has met while their combination is far from any, so its list counts."""
    met = about_shipped(job.game, network).get("rules")
    is_known = not network.strange_rules(job.rules) and (met is None or job.rules.changes in met)
    return network.shape.seats == job.rules.players and is_plain(job) and is_known


@dataclass
class Tutor:
    """Trains each course once. `elsewhere`, such as a cluster, takes courses by key and yields each when done."""

    linker: Linker
    threads: int
    move_timeout: float
    listener: Listener = field(default_factory=Silence)
    elsewhere: Callable[[Mapping[str, Course]], Iterable[tuple[str, Training]]] | None = None

    def __post_init__(self) -> None:
        self.keys, self.side_finder = Keys(self.linker), SideFinder(self.linker, self.move_timeout)
        self._trained: dict[str, Training] = {}
        self.seated: dict[Layer, RuleSet] = {}  # each `learned` and each saved bot, with the rules that it met first
        self.unaided: set[Layer] = set()  # those that played with no search over them
        self._unread: Iterable[Job] | None = None
        self._situations: dict[tuple[Game, int], list[Job]] = {}  # by the number of seats
        self._shared: dict[tuple[Game, int, Layer], Layer] = {}
        self.warned: set[Network] = set()  # of rules that they haven't adapted to

    def _key(self, course: Course) -> str:
        learner = source_digest("engine/learning/*.py", "engine/kernel/learning/*.py", "engine/kernel/search/*.py")
        return "trained-" + digest(learner, [*map(self.keys.job, course.jobs)], course.effort, course.seed).hex()

    def train(self, course: Course) -> Training:
        """A course's training, from the cache if it is there."""
        return self.train_all([course])[0]

    def train_all(self, courses: Sequence[Course]) -> list[Training]:
        """Independent trainings, which a cluster does side by side."""
        keys = [self._key(course) for course in courses]
        missing = {key: self._ready(course) for key, course in zip(keys, courses, strict=True) if not self._known(key)}
        if self.elsewhere and missing:
            for key, training in self.elsewhere(missing):
                self._keep(key, training)
        for place, (key, course) in enumerate(missing.items()):
            if not self._known(key):
                self._keep(key, self._train_here(key, course, place, len(missing)))
        return [self._trained[key] for key in keys]

    def _ready(self, course: Course) -> Course:
        together = self.side_finder.together(course.jobs[0])
        return replace(course, jobs=[replace(self.schooled(job), together=together) for job in course.jobs])

    def _train_here(self, key: str, course: Course, place: int, count: int) -> Training:
        """The listener hears the share of all `count` trainings, so that the time left is for them all."""
        from balance.engine.learning.training import Trainer  # SciPy is slow to import

        trainer = Trainer(course, key, self.linker, self.threads, self.move_timeout)
        return trainer.train(lambda share: self.listener.training(course.title, (place + share) / count))

    def _known(self, key: str) -> bool:
        if key not in self._trained and (stored := store.read(key)):
            self._trained[key] = pickle.loads(stored)
        return key in self._trained

    def _keep(self, key: str, training: Training) -> Training:
        store.write(key, pickle.dumps(training))
        self._trained[key] = training
        return training

    def adapt_to(self, situations: Iterable[Job]) -> None:
        """From here on, `learned` is one network for all these jobs' rules, restrictions and gifts, per table size.

        They are read only if a network is needed, so a generator costs other bots nothing.
        """
        self._unread, self._situations, self._shared = situations, {}, {}

    def _like(self, job: Job) -> list[Job]:
        """The situations that share a network with a job's."""
        if self._unread is None:
            return [Job(job.rules, [Player(PUPIL)])]
        for one in self._unread:
            self._situations.setdefault((one.game, one.rules.players), []).append(situation(one))
        self._unread = ()
        like = self._situations.setdefault((job.game, job.rules.players), [situation(job)])
        first = self.keys.job(like[0])
        return like[:1] if all(self.keys.job(one) == first for one in like) else like

    def shares(self, job: Job) -> bool:
        """Whether the job's `learned` serves other situations too."""
        return len(self._like(job)) > 1

    def _taught(self, layer: Layer, job: Job) -> Layer:
        if layer.network:
            if layer.source.lower().endswith(".bot"):
                self.seated.setdefault(layer, job.rules)
            return layer
        if (table := (job.game, job.rules.players, layer)) in self._shared:
            return self._shared[table]
        wanted = self._like(job)
        network = _shipped_for(wanted) if not {"seed", "effort"} & dict(layer.changes).keys() else None
        if network is None:
            network = self.train(course_for(layer, wanted)).network
        layer = replace(layer, network=network)
        if self._unread is not None:
            layer = self._shared[table] = saved(layer, network)
        self.seated.setdefault(layer, wanted[0].rules)
        return layer

    def _check(self, layer: Layer, job: Job) -> None:
        """A saved bot plays under other rules than it knows, with a warning, but not at a table of another size."""
        assert layer.network is not None
        if (seats := layer.network.shape.seats) != job.rules.players:
            raise BadInput(f"{layer.name} was trained for {seats} players, and here {job.rules.players} play.")
        if layer.network not in self.warned and (strange := layer.network.strange_rules(job.rules)):
            self.warned.add(layer.network)
            names = ", ".join(strange[:5]) + ", ..." * (len(strange) > 5)
            self.listener.note(f"{layer.name} was trained under other values of {names}, and hasn't adapted to these.")

    def schooled(self, job: Job) -> Job:
        """A job that is ready to play: each layer that needs a network has one, and search knows the sides."""
        ready = with_networks(job, lambda layer: self._taught(layer, job))
        for layers in (player.bot.layers for player in ready.players):
            for layer in (layer for layer in layers if layer.network):
                self._check(layer, job)
                if not any(issubclass(other.cls, Search) for other in layers):
                    self.unaided.add(layer)
        return self.side_finder.for_search(ready)
