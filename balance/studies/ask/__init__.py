"""The designers' own questions, with verdicts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from balance.analysis.learned import appraise
from balance.errors import BadInput, check_known, located
from balance.inputs.setting import GameSpec, Options, Setting, say
from balance.results.ask import AskResult
from balance.results.ask.records import Answers, Found, Question
from balance.results.listings import QuestionList, Questions
from balance.running.lab import Lab
from balance.studies.ask import panel
from balance.studies.ask.bench import Bench
from balance.studies.ask.forms import Part, QuestionTable, read_questions
from balance.studies.ask.proposals import proposals
from balance.studies.ask.robustness import Stress
from balance.studies.ask.trials import Conditions, playable, trials_of
from balance.studies.ask.verdicts import answer_part
from balance.studies.ask.voices import check_voices, voiced
from balance.text import listed


def questions(game: GameSpec, file: str | Path | None = None) -> QuestionList:
    """List the questions that `ask` can answer about a game.

    game: a game's name, the path of its Python file, or a `Game`.
    file: a TOML file of questions, in place of the game's own.

    Returns a listing with the table questions.

    >>> import balance as bl
    >>> bl.questions("fallout-war").questions.id[0]
    'pile-split'
    """
    loaded = Setting.read(game, {}).game
    rows = [Question(id=table.id, question=table.question) for table in read_questions(loaded, file).question]
    return QuestionList.of(Questions(game=loaded.name, questions=rows))


def ask(
    game: GameSpec,
    question: str | Sequence[str] | None = None,
    *,
    thorough: bool = False,
    file: str | Path | None = None,
    saved_games: str | Path | None = None,
    **options: Unpack[Options],
) -> AskResult:
    """Answer a game's questions.

    game: a game's name, the path of its Python file, or a `Game`.
    question: the ids of those to answer. By default, all.
    thorough: also put each verdict to a stronger bot, and to other values of the assumed figures.
    file: a TOML file of questions, in place of the game's own.
    saved_games: a folder that keeps the games played, so that asking again in other words plays none.
    options: the keywords that all studies share. One name in `agents` takes the place of `heuristic` and of the
        file's panel, and `games` is for every trial.

    Returns a result with the tables answers, cases, by_bot and headlines.

    >>> import balance as bl, pathlib
    >>> part = '{ask = "Does it win?", bot = "hold", field = "random", above = "fair", margin = 0.1}'
    >>> text = f'question = [{{id = "skill", question = "Does care pay?", part = [{part}]}}]'
    >>> _ = pathlib.Path("questions.toml").write_text(text)
    >>> bl.ask("pig", file="questions.toml", games=500).answers.verdict.tolist()
    ['yes']
    """
    setting = Setting.read(game, options)
    if setting.precision or options.get("seating") or len(setting.bots) > 1:
        raise BadInput(
            "Each question fixes its own tables. ask takes no --precision or --seating, and one agent at most."
        )
    form = read_questions(setting.game, file)
    known = {q.id: q for q in form.question}
    ids = list(dict.fromkeys([question] if isinstance(question, str) else question or []))
    check_known(f"question about {setting.game.name}", ids, known)
    chosen = [known[name] for name in ids] or form.question
    games = form.games or max(setting.game.sweep_games // 4, 1)
    stand_in = next(iter(setting.bots), None)
    roster = None if stand_in else form.panel
    conditions = Conditions(setting, games, stand_in=stand_in, fit_games=form.fit_games, roster=roster)
    conditions.panel_for()
    for item in chosen:
        _check(item, conditions)
    if thorough:
        setting.reader.bot(form.stronger)
    if saved_games is not None:
        _check_folder(Path(saved_games), setting)
    own = {"thorough": thorough, "questions": file}
    with Lab(setting, " ".join(["ask", *ids]), own) as lab:
        if saved_games is not None:
            lab.save_games_in(Path(saved_games))
        lab.tutor.adapt_to(panel.situations(lab, form.question, conditions, thorough))
        bench = Bench(lab)
        stress = Stress(bench, conditions, form) if thorough else None
        found = [[_investigate(bench, conditions, item, part, stress) for part in item.part] for item in chosen]
        strength = panel.examine(lab, conditions, chosen, games)
        learned, answers = appraise(lab, measure=not roster), []
        for item, parts in zip(chosen, found, strict=True):
            for part, result in zip(item.part, parts, strict=True):
                panel.qualify(conditions.of(part), part, result, strength, learned)
            answers.append(voiced(item, parts, setting.command(f"ask {item.id}", own)))
        tested = stress.record if stress else None
        record = Answers(game=setting.game.name, seed=setting.seed, thorough=tested, answers=answers, panel=strength)
        return lab.finish(AskResult, record, learned)


def _investigate(
    bench: Bench, conditions: Conditions, question: QuestionTable, part: Part, stress: Stress | None
) -> Found:
    bench.lab.progress.stage(question.id)
    found = answer_part(bench, own := conditions.of(part), part)
    if question.recommends(part):
        found.proposals = proposals(bench, own, question, part, found)
    if stress and found.verdict and found.cases:
        found.robustness = stress.robustness(part, found)
    return found


def _check_folder(folder: Path, setting: Setting) -> None:
    if setting.out:
        raise BadInput("--out keeps its own games, so it takes no --saved-games. Give one of them.")
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise BadInput(f"Can't make the folder {folder}, since a file is in the way. Give --saved-games a folder.")


def _check(question: QuestionTable, conditions: Conditions) -> None:
    for number, part in enumerate(question.part, 1):
        place = f"Question {question.id}, part {number}"
        with located(place):
            cases = playable(part, own := conditions.of(part))[0]
            if len({case.label for case in cases}) < len(cases):
                raise BadInput("two cases have one name. Give each a label.")
            if warning := panel.check(own, question, part):
                say(f"{place} {warning}")
        played = [own.rules(trial).values for case in cases for trial in trials_of(part, case)]
        if lost := [name for name, value in own.setting.rules.changes.items() if any(v[name] != value for v in played)]:
            say(f"{place} sets its own {listed(lost)}, in place of yours.")
    check_voices(question, conditions)
