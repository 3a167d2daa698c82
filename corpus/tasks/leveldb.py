"""The manual's opening of a database, reads and writes, atomic updates and iteration."""

import sys
import tempfile
from typing import Any

import ilk

leveldb: Any = ilk.load(sys.argv[1]).leveldb

with tempfile.TemporaryDirectory() as folder:
    options = leveldb.Options()
    options.create_if_missing = True
    opened = ilk.ref()
    assert leveldb.DB.Open(options, folder, opened).ok()
    db = opened.value

    assert db.Put(leveldb.WriteOptions(), "key1", "a value that is too long for a short string").ok()
    value = ilk.ref()
    assert db.Get(leveldb.ReadOptions(), "key1", value).ok()
    batch = leveldb.WriteBatch()
    batch.Delete("key1")
    batch.Put("key2", value.value)
    assert db.Write(leveldb.WriteOptions(), batch).ok()

    entries = db.NewIterator(leveldb.ReadOptions())
    entries.SeekToFirst()
    assert (entries.key().ToString(), entries.value().ToString()) == ("key2", value.value)
    entries.Next()
    assert not entries.Valid()
