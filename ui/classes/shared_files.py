"""The tables that teachers have handed out, held once for everybody in a class."""

import threading

from cachetools import TTLCache, cached

from ui.classes.database import store
from ui.data.upload_store import Upload


@cached(TTLCache(4, ttl=600), condition=threading.Condition())
def shared_file(code: str, key: str) -> Upload:
    return store().file(code, key)
