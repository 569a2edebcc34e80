"""The payloads of links, kept in SQLite or PostgreSQL under unguessable ids."""

import hashlib
import hmac
import logging
import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sql
from platformdirs import user_data_path
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from pca_core.notices import N_, refusal

FORMAT = 1
DEFAULT_CAPACITY_MB = 1024
DEFAULT_LINKS_A_DAY = 50
DAY = 24 * 60 * 60
SECRET_BYTES = 16
CONNECT_SECONDS = 5
# Any number will do, as long as every replica uses the same one.
_SET_UP_LOCK = 0x50434131

_log = logging.getLogger(__name__)
_schema = sql.MetaData()
_state = sql.Table(
    "pca_lens_store",
    _schema,
    sql.Column("format", sql.Integer, nullable=False),
    sql.Column("used_bytes", sql.BigInteger, nullable=False),
    sql.Column("salt", sql.String(64), nullable=False),
)
_links = sql.Table(
    "pca_lens_links",
    _schema,
    sql.Column("id", sql.String(64), primary_key=True),
    sql.Column("delete_key_hash", sql.String(64), nullable=False),
    sql.Column("visitor_hash", sql.String(64), nullable=False, index=True),
    sql.Column("created", sql.BigInteger, nullable=False),
    sql.Column("size", sql.BigInteger, nullable=False),
    sql.Column("payload", sql.LargeBinary, nullable=False),
)


@dataclass(frozen=True)
class Receipt:
    """A stored link's id, and the key that deletes it, which only its maker gets."""

    id: str
    delete_key: str


class LinkStore:
    """The database of links. It connects on first use, so an outage holds up nothing else."""

    def __init__(
        self,
        url: str | None = None,
        capacity_bytes: int = DEFAULT_CAPACITY_MB * 2**20,
        links_a_day: int = DEFAULT_LINKS_A_DAY,
    ) -> None:
        self._url = url
        self._capacity_bytes = capacity_bytes
        self._links_a_day = links_a_day
        self._engine: sql.Engine | None = None

    def put(self, payload: bytes, visitor: str) -> Receipt:
        """Store a payload, and return once it is on disk. A full store refuses; it never evicts."""
        receipt = Receipt(secrets.token_hex(SECRET_BYTES), secrets.token_hex(SECRET_BYTES))
        now = int(time.time())
        with self._transaction() as connection:
            # This update also locks the row, so that makers are counted one at a time.
            connection.execute(
                _state.update().values(used_bytes=_state.c.used_bytes + len(payload))
            )
            used, salt = connection.execute(sql.select(_state.c.used_bytes, _state.c.salt)).one()
            if used > self._capacity_bytes:
                raise refusal(
                    "store_full",
                    N_(
                        "This server has no room for the link. Send the report from Export instead."
                    ),
                )
            visitor_hash = hmac.new(salt.encode(), visitor.encode(), "sha256").hexdigest()
            recent = sql.select(sql.func.count()).where(
                _links.c.visitor_hash == visitor_hash, _links.c.created > now - DAY
            )
            if connection.execute(recent).scalar_one() >= self._links_a_day:
                raise refusal(
                    "too_many_links",
                    N_("One visitor may store {limit} links a day. Delete one, or try tomorrow."),
                    limit=self._links_a_day,
                )
            connection.execute(
                _links.insert().values(
                    id=receipt.id,
                    delete_key_hash=_hashed(receipt.delete_key),
                    visitor_hash=visitor_hash,
                    created=now,
                    size=len(payload),
                    payload=payload,
                )
            )
        return receipt

    def get(self, link_id: str) -> bytes:
        payload: bytes | None = None
        if link_id.isalnum():
            with self._transaction() as connection:
                payload = connection.scalar(
                    sql.select(_links.c.payload).where(_links.c.id == link_id)
                )
        if payload is None:
            raise refusal(
                "link_unknown",
                N_("This link is not known here. It was deleted, or its address is incomplete."),
            )
        return payload

    def still_holds(self, link_ids: Collection[str]) -> set[str]:
        with self._transaction() as connection:
            return set(connection.scalars(sql.select(_links.c.id).where(_links.c.id.in_(link_ids))))

    def delete(self, receipt: Receipt) -> None:
        its = (_links.c.id == receipt.id, _links.c.delete_key_hash == _hashed(receipt.delete_key))
        with self._transaction() as connection:
            # Two statements, since SQLite before 3.35 has no RETURNING.
            size = connection.scalar(sql.select(_links.c.size).where(*its))
            if not connection.execute(_links.delete().where(*its)).rowcount:
                raise refusal(
                    "link_not_deleted",
                    N_("Nothing was deleted: the link is already gone, or the key is not its own."),
                )
            connection.execute(_state.update().values(used_bytes=_state.c.used_bytes - size))

    def forget_visitors(self) -> None:
        """Blank the visitors' hashes once the day's count is over: the salt gives them away."""
        with _refusing_failures():
            url = _parsed(self._url or _default_url())
        if url.drivername.startswith("sqlite") and not Path(url.database or "").exists():
            return
        is_spent = _links.c.created <= int(time.time()) - DAY, _links.c.visitor_hash != ""
        with self._transaction() as connection:
            connection.execute(_links.update().where(*is_spent).values(visitor_hash=""))

    @contextmanager
    def _transaction(self) -> Iterator[sql.Connection]:
        with _refusing_failures():
            self._engine = self._engine or _opened(self._url or _default_url())
            with self._engine.begin() as connection:
                yield connection


@contextmanager
def _refusing_failures() -> Iterator[None]:
    try:
        yield
    except (SQLAlchemyError, OSError) as error:
        # The details are for the host: they may name its database.
        _log.error("The link store cannot be reached: %s", error)
        raise refusal(
            "store_unreachable",
            N_("The store of links cannot be reached just now. Everything else still works."),
        ) from None


def _parsed(address: str) -> sql.URL:
    try:
        return sql.make_url(address)
    except ValueError:
        # Its own words quote the port, which is the password if the host was left out.
        raise ArgumentError("the port in its address is not a number") from None


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def _default_url() -> str:
    folder = user_data_path("pca-lens", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return sql.URL.create("sqlite", database=str(folder / "links.sqlite")).render_as_string()


def _opened(address: str) -> sql.Engine:
    url = _parsed(address)
    is_sqlite = url.drivername.startswith("sqlite")
    # Hosts hand out postgres:// and postgresql://, and neither names the driver we install.
    engine = sql.create_engine(
        url if is_sqlite else url.set(drivername="postgresql+psycopg"),
        connect_args={"timeout": 30} if is_sqlite else {"connect_timeout": CONNECT_SECONDS},
        poolclass=sql.NullPool,
        hide_parameters=True,
    )
    if is_sqlite:
        # Without this, a deleted table would stay readable in the file's free pages.
        sql.event.listen(
            engine, "connect", lambda raw, _record: raw.execute("PRAGMA secure_delete = ON")
        )
    with engine.begin() as connection:
        # One at a time: replicas may meet an empty database together.
        connection.exec_driver_sql(
            "BEGIN IMMEDIATE" if is_sqlite else f"SELECT pg_advisory_xact_lock({_SET_UP_LOCK})"
        )
        _schema.create_all(connection)
        found = connection.scalar(sql.select(_state.c.format))
        if found is None:
            salt = secrets.token_hex(SECRET_BYTES)
            connection.execute(_state.insert().values(format=FORMAT, used_bytes=0, salt=salt))
        elif found > FORMAT:
            raise refusal(
                "store_newer",
                N_("The store of links belongs to a newer version of PCA Lens. Update the app."),
            )
    return engine
