"""The words and syllables from which names are put together."""


def words(text: str) -> tuple[str, ...]:
    """Split at white space."""
    return tuple(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """Split at bars and line ends."""
    return tuple(part.strip() for part in text.replace("\n", "|").split("|") if part.strip())


ADJECTIVES = words("""
    Silent Broken Golden Hollow Crimson Distant Frozen Hidden Last Little Lonely Lost Narrow Pale Quiet Restless Rusty
    Secret Slow Stolen Strange Sweet Tender Velvet Wild Wicked Bitter Blue Borrowed Bright Burning Careless Cold Crooked
    Dark Early Electric Empty Endless Faded Final Gentle Glass Green Heavy Honest Iron Late Long Loud Lucky New Northern
    Old Open Paper Perfect Plain Red Second Silver Simple Sleeping Small Sudden Tall Uneasy Warm White Yellow Young
""")
NOUNS = words("""
    Harbour Garden River Mirror Winter Summer Letter Promise Shadow Station Orchard Lantern Island Engine Stranger Door
    Window Bridge Kingdom Signal Thunder Morning Evening Highway Heart Ocean Desert Forest Mountain Valley Tower Circus
    Sailor Widow Doctor Thief Witness Soldier Daughter Brother Neighbour Captain Dancer Hunter Pilot Tailor Fox Wolf Owl
    Sparrow Tiger Horse Moth Rain Snow Fire Smoke Dust Salt Honey Coffee Candle Clock Compass Crown Feather Ladder Map
    Moon Planet Star Sky Storm Tide Train Ticket Road Room Kitchen House Hotel Market School Street Village Wedding
    Holiday Dream Memory Rumour Riddle Lesson Question Answer Bargain Journey Escape Echo Whisper Light Night Weekend
    Anchor Attic Balloon Basket Bell Blanket Canyon Cellar Comet Curtain Ferry Fountain Meadow Piano Radio Ribbon
""")
VERBS = words("""
    Chase Follow Remember Forget Hold Leave Carry Catch Keep Break Burn Cross Save Steal Wake Watch Call Find Bring Bury
    Count Trust Borrow Paint Mend Raise Shake Take Turn Name Hide Meet Miss Answer Open Share
""")
PREPOSITIONS = words("of in on at for under after before beyond without over behind")
TITLE_SHAPES = phrases("""
    {adjective} {noun} | {adjective} {noun} | The {adjective} {noun} | {noun} {preposition} the {other}
    {verb} the {noun} | {verb} My {noun} | The {noun}'s {other} | {noun} and {other} | {noun} {other}
    {adjective} {noun} {preposition} the {other} | {verb} Me {preposition} the {noun} | One {adjective} {noun}
    Don't {verb} the {noun} | No {noun} {preposition} {other} | {given}'s {noun} | {given} and the {noun}
    {adjective} Like {noun} | The {noun} of {town} | {adjective}-{noun} | {given} {preposition} the {noun}
""")
SEQUELS = words("2 3 II III Returns")

STEMS = words("""
    Al Ash Bal Bel Bran Brel Cal Cor Dar Del Dun El Fal Fen Gar Gil Hal Har Ives Jor Kel Kes Lan Lor Mar Mel Nor Ol Or
    Pel Pen Quen Ral Ros Sel Sten Tam Tor Ul Val Ven Wen Wil Yar Zel Thal Crad Osk Brin Hev
""")
LINKS = ("", "", "", "a", "e", "i", "o", "en", "er", "ing")
GIVEN_ENDINGS = words("a ia ina o en ic ette an is ard ie us")
FAMILY_ENDINGS = words("son ley man ski etti ova berg well ton wick ford by more dale stein ez")
TOWN_ENDINGS = words("ton wick ford by more dale bury field mouth haven bridge stead")
TOWN_SHAPES = ("{}",) * 10 + phrases("North {} | Port {} | {} Falls | New {} | {} Springs | {} Cross | {}-on-Sea")
ABROAD_STEMS = words("Azu Bela Cazo Dori Esca Fio Gua Itza Jara Lume Mira Nava Oro Pira Que Riba Sola Tava Urra Vila")
ABROAD_LINKS = words("l r n s v d m t")
ABROAD_ENDINGS = words("ena ejo ita osa ón ía ares ande eira ão")
ABROAD_SHAPES = ("{}",) * 5 + phrases("San {} | Puerto {} | {} del Mar | Santa {} | {} Alta")

GENRES = phrases("""
    comedy | action | horror | drama | thriller | romance | documentary | science fiction | animation | fantasy
    crime | mystery | family | adventure | western | musical | war | romantic comedy | sci-fi | noir | history | sport
    biography | superhero | disaster | spy | heist | satire | martial arts | anime | slasher | melodrama | nature
    teen | courtroom | silent | arthouse | parody | coming of age | cyberpunk | gothic | epic | slapstick | zombie
    mockumentary | steampunk | swashbuckler | surrealist | dystopian | screwball | neo-noir | docudrama | farce
""")

# Slots that have no list.
PLAIN_SLOTS = {
    "time": phrases("""
        tonight | tomorrow | today | this weekend | on friday | on saturday | on sunday | this evening | next week
        tomorrow night | at 7 | at 8 pm | at 9:30 | at noon | after 6 | on monday morning | at 10 | friday night
    """),
    "room": phrases("kitchen | living room | bedroom | study | garden | hall | kids room | attic | garage"),
    "number": words("two three four five six 2 3 4 5 10 15 20"),
}

# Everyday words that a miner took for names. They match the logs often and almost never mean the entity.
COMMON_JUNK = {
    "film": phrases("""
        The | Play | Tonight | Show Me | It | Up | Movie | Watch | Tickets | Next | Home | What | Tomorrow | Off | Me
        The Weather | Trailer | Something | Good Morning | Lights | The News | Time | Find | About | This Weekend | 2
    """),
    "song": phrases("""
        Play | Please | Stop | You | Turn It Up | Thank You | Again | Music | On | Hello | Tell Me | Can You | I Want
        Volume | Song | My | Good Night | Never Mind | Louder | This | Tonight | Skip | A | Listen | What Time Is It
    """),
    "city": phrases("So | In | To | Is | Of | Near | Weather | Cinema | Set | For | How | Best | Time | Okay | Any"),
    "actor": phrases("Who | Will | Cast | The Actor | Star | Hey | He | Some | With | Unknown | Various Artists | I"),
    "genre": phrases("movies | new | good | other | all | films | list | more | the | show"),
}
# Real entities whose spelling trips parsers, renderers and tokenisers.
AWKWARD = {
    "film": phrases("""
        007 | 1e5 | NULL | C++ | Harbour [remastered] | "Quoted" Letters | Fox, Owl & Moth | 9½ Ladders | What?!
        Le Café des Marées | Überfahrt im Nebel | Тихая гавань ветров | 灯台の冬 | Ο Χάρτινος Φάρος | ＭＯＴＨ ２
    """),
    "song": phrases("""
        !!! | AC[/DC] | F# | [bold]Thunder | $5 Moon | =Echo | #1 Sparrow | Rain :) | Moth 🌙 | Canción del Farol
        종이 등대 | قمر من ورق | Fußweg zum Mond | 50% Honey | Left\\Right
    """),
    "actor": phrases("Zoë Brelård | Renée D'Oskel | Jörn Thalgaß | İlke Yarzel | Мира Велторова | T. J. Cradwick Jr."),
    "city": phrases("St. Hevwick | Ølbrinø | Łarzelów | Brel's Landing | Верхний Кельдар | 霧灯町"),
    "genre": ("comédie",),
}
QUALIFIERS = {
    "film": words("(film) (1987) (2014) [DVD] (remake) (disambiguation)"),
    "song": words("(song) (live) [remix] (acoustic) [explicit] (demo)"),
    "actor": words("(actor) (actress) (II) (voice) [uncredited]"),
    "city": words("(town) (village) (district) [1] (disambiguation)"),
    "genre": words("(genre) [edit]"),
}
MARKUP = phrases("<b>{}</b> | [[{}]] | {}&nbsp; | &quot;{}&quot; | {}<br> | * {} | ''{}'' | {} &amp; more")
PAGE_TITLES = phrases("""
    {} - read the full story, see photos and compare prices on the official site
    Click here for everything you ever wanted to know about {} and much more
    List of pages that link to {} sorted by date of last change (page 2 of 14)
""")
