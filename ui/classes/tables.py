"""The database's tables. A change here needs a migration in migrations/versions."""

import sqlalchemy as sa

metadata = sa.MetaData()


def of_class(**options: bool) -> sa.Column[str]:
    link = sa.ForeignKey("mlscope_classes.code", ondelete="CASCADE")
    return sa.Column("code", sa.String(6), link, nullable=False, **options)  # type: ignore[arg-type]


# JSON is kept as text, since a goal may be infinite, which PostgreSQL's JSON types refuse.
classes = sa.Table(
    "mlscope_classes",
    metadata,
    sa.Column("code", sa.String(6), primary_key=True),
    sa.Column("key_hash", sa.String(64), nullable=False),
    sa.Column("plan", sa.Text, nullable=False),
    sa.Column("expires", sa.Double, nullable=False),
    sa.Column("place", sa.Integer, nullable=False),
    sa.Column("following", sa.Boolean, nullable=False),
    sa.Column("locked", sa.Boolean, nullable=False),
    sa.Column("revealed", sa.Text, nullable=False),
    sa.Column("due", sa.Text, nullable=False),
)
students = sa.Table(
    "mlscope_students",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    of_class(),
    sa.Column("key_hash", sa.String(64), nullable=False, unique=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("seed", sa.String(32), nullable=False),
    sa.Column("place", sa.Integer, nullable=False),
    sa.UniqueConstraint("code", "name"),
    # Otherwise SQLite would give a removed student's id to the next one who joins.
    sqlite_autoincrement=True,
)
answers = sa.Table(
    "mlscope_answers",
    metadata,
    sa.Column(
        "student",
        sa.Integer,
        sa.ForeignKey("mlscope_students.id", ondelete="CASCADE"),
        primary_key=True,
    ),
    sa.Column("activity", sa.Integer, primary_key=True),
    sa.Column("work", sa.Text, nullable=False),
)
files = sa.Table(
    "mlscope_files",
    metadata,
    of_class(primary_key=True),
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
