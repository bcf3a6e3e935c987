"""Loads the chat's language models behind its first question."""

import threading
from concurrent.futures import Future

from dialogue import language
from dialogue.terminal import Terminal
from games.equipment import Equipment
from nlu_nlg.protocols import NLU, Reading


class BackgroundNLU:
    """Stands for the NLU that `nlu` names, None for the chat's. A reply waits until it is there."""

    def __init__(self, nlu: str | None, nlg: str, terminal: Terminal) -> None:
        language.check_names(nlu, nlg)
        self._nlu, self._nlg, self._terminal = nlu, nlg, terminal
        self._notices: list[str] = []
        self._loaded: Future[NLU] = Future()
        self._thread = threading.Thread(target=self._load, daemon=True)

    def start(self) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def _load(self) -> None:
        try:
            spec = self._nlu
            nlu = language.find_nlu(spec) if spec else language.chat_nlu(self._notices.append)
            language.find_nlg(self._nlg)
            self._loaded.set_result(nlu)
        except Exception as error:  # It is raised again where the reply waits for it.
            self._loaded.set_exception(error)

    def _model(self) -> NLU:
        self.start()
        if not self._loaded.done():
            with self._terminal.busy("Loading my English. The first time, it is a download"):
                self._loaded.exception()
        while self._notices:
            self._terminal.notice(self._notices.pop())
        return self._loaded.result()

    @property
    def ask_below(self) -> float:
        return language.ask_below(self._model())

    def understand(
        self, say: str, question: str, equipment: Equipment | None = None
    ) -> list[Reading]:
        return self._model().understand(say, question, equipment)
