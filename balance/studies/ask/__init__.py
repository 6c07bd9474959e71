"""The designers' own questions, with verdicts."""

from balance.studies.ask.answering import ask, questions

__all__ = ["ask", "questions"]
