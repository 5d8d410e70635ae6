import pandas as pd

from datasets import Dataset, Recipe, prepare
from datasets.dataset import digest
from ui.labs.models.lab import LAB

DAYS = """sunny hot high weak no, sunny hot high strong no, overcast hot high weak yes,
rain mild high weak yes, rain cool normal weak yes, rain cool normal strong no,
overcast cool normal strong yes, sunny mild high weak no, sunny cool normal weak yes,
rain mild normal weak yes, sunny mild normal strong yes, overcast mild high strong yes,
overcast hot normal weak yes, rain mild high strong no"""
TENNIS = pd.DataFrame(
    map(str.split, DAYS.split(",")), columns=["outlook", "temperature", "humidity", "wind", "play"]
)


def prepared(frame, target, features, **recipe):
    numbers = frame.select_dtypes("number")
    dataset = Dataset(
        name="table",
        key=digest(frame.to_csv()),
        frame=frame,
        kinds={name: "number" if name in numbers else "category" for name in frame},
        features=tuple(features),
        target=target,
        write_code=str,
    )
    task = "numbers" if target in numbers else "classes"
    return prepare(dataset, Recipe.of(dataset, task=task, **recipe))


def scene_of(frame, target, algorithm, scale="none", **settings):
    """A model of all the rows."""
    data = prepared(frame, target, frame.columns.drop(target), scale=scale, test_size=0.0)
    return LAB.fit(data, LAB.with_defaults(data, {"algorithm": algorithm, **settings}))
