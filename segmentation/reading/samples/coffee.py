"""The generator of the simulated coffee survey. Nobody in it is real.

`python -m segmentation.reading.samples.coffee` writes the file again.
"""

import numpy as np
import pandas as pd

from segmentation.core.record import Ints
from segmentation.reading.samples import SAMPLES

# Each list gives the four planted types: connoisseur, commuter, saver and café-goer.
SHARES = [0.22, 0.31, 0.28, 0.19]
AGREEMENT = {  # mean, from 1 (strongly disagree) to 7 (strongly agree)
    "I will pay more for premium quality": [6.2, 3.9, 2.2, 4.5],
    "I care about the origin of the beans": [6.2, 2.7, 2.8, 4.0],
    "I enjoy experimenting with brewing methods": [5.9, 2.2, 3.0, 3.0],
    "Speed matters more to me than taste": [2.0, 6.0, 3.9, 2.8],
    "I need caffeine to get through the day": [4.0, 6.2, 4.0, 3.3],
    "I usually have my coffee on the commute": [2.9, 6.0, 2.7, 3.0],
    "I look out for special offers": [2.8, 3.7, 6.2, 3.8],
    "I stick to a budget when I buy coffee": [2.7, 3.3, 6.0, 3.5],
    "Own-label coffee is as good as the brands": [2.0, 4.0, 5.6, 3.4],
    "Coffee is a chance to meet friends": [4.0, 2.9, 3.5, 6.4],
    "I choose a café for its atmosphere": [4.5, 2.8, 3.0, 6.3],
    "I like sweet and flavoured drinks": [2.3, 4.1, 3.6, 5.6],
}
PLACES = {  # chance of a tick
    "Buys at a supermarket": [0.35, 0.6, 0.95, 0.6],
    "Buys at a coffee chain": [0.25, 0.85, 0.2, 0.7],
    "Buys at an independent café": [0.8, 0.25, 0.12, 0.75],
    "Buys from a roaster online": [0.65, 0.08, 0.05, 0.12],
}
AGE = [42, 38, 53, 31]
WOMEN = [0.42, 0.46, 0.54, 0.66]
AREAS = {
    "City": [0.55, 0.45, 0.2, 0.6],
    "Suburb": [0.3, 0.45, 0.4, 0.3],
    "Countryside": [0.15, 0.1, 0.4, 0.1],
}
SPEND = [68, 55, 18, 46]


def simulate(people: int = 900, seed: int = 2027) -> tuple[pd.DataFrame, Ints]:
    """The survey, and each person's planted type."""
    rng = np.random.default_rng(seed)
    kind = rng.choice(len(SHARES), people, p=SHARES)
    style = rng.normal(0, 0.35, people)  # some people agree with everything
    survey = pd.DataFrame({"Respondent ID": [f"SIM{number:04}" for number in range(1, people + 1)]})
    for statement, means in AGREEMENT.items():
        answers = np.clip(np.rint(rng.normal(np.take(means, kind) + style, 1.15)), 1, 7)
        survey[statement] = pd.Series(answers, dtype="Int64").mask(rng.random(people) < 0.012)
    for place, chances in PLACES.items():
        survey[place] = np.where(rng.random(people) < np.take(chances, kind), "Yes", "No")
    age = np.clip(np.rint(rng.normal(np.take(AGE, kind), 11)), 18, 85).astype(int)
    survey["Age"] = age
    survey["Gender"] = np.where(rng.random(people) < np.take(WOMEN, kind), "Woman", "Man")
    areas = np.array(list(AREAS.values())).T
    survey["Area"] = [rng.choice(list(AREAS), p=areas[each]) for each in kind]
    spend = np.rint(np.take(SPEND, kind) * rng.lognormal(0, 0.4, people))
    survey["Monthly spend ($)"] = pd.Series(spend, dtype="Int64").mask(rng.random(people) < 0.04)
    weight = np.where(age < 30, 1.35, 0.9) * rng.lognormal(0, 0.2, people)  # too few young people
    survey["Weight"] = (weight / weight.mean()).round(3)
    return survey, kind


if __name__ == "__main__":
    simulate()[0].to_csv(SAMPLES[0].path, index=False, lineterminator="\n")
