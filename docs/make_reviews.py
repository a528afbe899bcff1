"""Write the tutorial's reviews.csv into the working folder: made-up reviews of a made-up hotel."""

import csv
from datetime import date, timedelta
from pathlib import Path
from random import Random

# For each subject: its things, then what pleased and what displeased guests say of them.
SUBJECTS = {
    "room": (
        "bed mattress pillow shower bathroom towel carpet wardrobe duvet sink",
        "clean comfortable spotless soft spacious",
        "dirty stained lumpy mouldy cramped",
    ),
    "food": (
        "breakfast coffee buffet omelette toast dinner soup juice bacon dessert",
        "delicious tasty fresh generous homemade",
        "stale bland greasy burnt overcooked",
    ),
    "staff": (
        "receptionist manager porter concierge staff team doorman housekeeper clerk host",
        "friendly helpful polite attentive welcoming",
        "rude dismissive impatient careless unhelpful",
    ),
    "noise": (
        "traffic drilling street music roadworks hammering nightclub scaffolding siren crane",
        "faint distant muffled",
        "loud deafening noisy constant relentless",
    ),
}
SENTENCES = ("The {} was {}.", "Such a {1} {0}!", "Our {} was so {}.", "And the {} was {} too.")

random = Random(0)
with Path("reviews.csv").open("w", encoding="utf-8", newline="") as file:
    writer = csv.writer(file)
    writer.writerow(["booking", "date", "stars", "review"])
    for row in range(1200):
        day = date(2024, 1, 1) + timedelta(random.randrange(366))
        noise = 30 if day.month in (7, 8, 9) else 4  # the street was dug up that summer
        (subject,) = random.choices(list(SUBJECTS), [45, 30, 19, noise])
        stars = random.randint(1, 3 if subject == "noise" else 5)
        things, good, bad = map(str.split, SUBJECTS[subject])
        sentences = [
            random.choice(SENTENCES).format(
                thing, random.choice(good if random.uniform(-2, 8) < stars else bad)
            )
            for thing in random.sample(things, random.randint(2, 4))
        ]
        writer.writerow([f"{row:05}", day, stars, " ".join(sentences) if row % 50 != 2 else ""])
