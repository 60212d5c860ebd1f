"""Well-known exercises."""

from dataclasses import replace

from nbgui.project.opening import open_text
from nbgui.project.trained import train_state
from tests.tables import example

CHINA = (
    "Words,y\nChinese Beijing Chinese,yes\nChinese Chinese Shanghai,yes\nChinese Macao,yes\nTokyo Japan Chinese,no\n",
    {"Words": "Chinese Chinese Chinese Tokyo Japan"},
)
CHINA_COUNTED = (
    "chinese,beijing,shanghai,macao,tokyo,japan,y\n2,1,0,0,0,0,yes\n2,0,1,0,0,0,yes\n1,0,0,1,0,0,yes\n1,0,0,0,1,1,no\n",
    {"chinese": "3", "beijing": "0", "shanghai": "0", "macao": "0", "tokyo": "1", "japan": "1"},
)
GAME = (
    "text,y\nA great game,sport\nThe election was over,other\nVery clean match,sport\n"
    "A clean but forgettable game,sport\nIt was a close election,other\n",
    {"text": "A very close game"},
)
_DAYS = (
    "sunny,85,85,F,no sunny,80,90,T,no overcast,83,86,F,yes rainy,70,96,F,yes rainy,68,80,F,yes rainy,65,70,T,no "
    "overcast,64,65,T,yes sunny,72,95,F,no sunny,69,70,F,yes rainy,75,80,F,yes sunny,75,70,T,yes overcast,72,90,T,yes "
    "overcast,81,75,F,yes rainy,71,91,T,no"
)
WEATHER = (
    "\n".join(["outlook,temperature,humidity,windy,y", *_DAYS.split()]),
    {"outlook": "sunny", "temperature": "66", "humidity": "90", "windy": "T"},
)


def exercise(source, **settings):
    """The trained model and the query of an example, or of a table's text with its query."""
    if isinstance(source, str):
        project = example(source)
        state, query = project.state, project.query
    else:
        state, query = replace(open_text(source[0]).state, target="y"), source[1]
    return train_state(replace(state, settings=replace(state.settings, **settings))), query
