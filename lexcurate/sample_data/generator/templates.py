"""What people say. `{a/b}` is a slot of either kind, and `(a/b)` is a choice of words, `_` joining several."""

from lexcurate.sample_data.generator.vocabulary import phrases

# The wording alone tells which slot it is.
SPECIFIC = phrases("""
    (watch/stream/rent/download/resume) {film} | i want to (watch/see/rent) {film} {time}
    (show_me/play/find) the trailer for {film} | who (directed/is_in/wrote/stars_in) {film}
    (book/get/buy) {number} tickets for {film} {time} | is {film} (showing/playing/on) in {city}
    (showtimes/reviews/tickets) for {film} | is {film} (any_good/okay_for_kids/scary/out_yet)
    what time is {film} on {time} | add {film} to my watchlist | (movies/films) like {film}
    is {actor} in {film} | watch the movie {film} in the {room} | (cast/ending/rating) of {film}
    (listen_to/sing/hum) {song} | who (sings/sang/covered) {song} | (lyrics/chords) (to/for) {song}
    add {song} to my (playlist/favourites/party_mix) | play the (song/track) {song} | wake me up with {song} {time}
    play {song} (on_repeat/louder/on_the_speakers) | what album is {song} (on/from) | play {song} from {film}
    (movies/films/something) (with/starring) {actor} | how (old/tall) is {actor} | who is {actor} married to
    what (else_has/has) {actor} been in | (latest/best/first) {actor} (movie/film) | was {actor} born in {city}
    did {actor} win (an_award/anything) | show me {genre} (movies/films) with {actor}
    (cinemas/movies/showtimes) (in/near/around) {city} | what's the weather in {city} {time}
    what's (on/playing/showing) in {city} {time} | (directions/how_far_is_it) to the cinema in {city}
    (set/change) my location to {city} | will it rain in {city} | any {genre} (movies/films) in {city} {time}
    (find/recommend/suggest) (a/a_good/a_new) {genre} (movie/film) | i'm in the mood for {genre}
    (best/new/top/classic) {genre} (movies/films/shows) | is {film} a {genre}
""")
# Only knowing the name tells which slot it fills.
AMBIGUOUS = phrases("""
    play {film/song} | play {film/song} | (put_on/start/queue) {film/song} | play {film/song} in the {room}
    (find/search_for/look_up) {film/song/actor/city} | tell me about {film/song/actor/city}
    {film/song/actor/city/genre} please | (what/how) about {film/song/actor/city/genre} | {film/song/actor/city}
    show me {film/actor/city/genre} | i (love/like/hate) {film/song/actor} | no i (meant/said) {film/song/actor/city}
    when did {film/song} come out | how long is {film/song} | (do_you_have/is_there) {film/song} | {film/song} {time}
    (any_news_on/pictures_of) {film/actor/city} | (more_like/something_like) {film/song} | play {film/song} again
    {film/song} {actor/city} | (save/remove/share) {film/song} for me | i want {film/song/genre} {time}
""")
# No listed entity, so every match in these lines is a false one.
ENTITY_FREE = phrases("""
    (stop/pause/resume/skip/mute) (it/this/the_movie/the_music/this_song) | turn it (up/down/off) | what time is it
    turn (on/off/down) the lights in the {room} | set (the_volume/the_brightness) to {number} | thank you
    set a timer for {number} minutes | what's the weather (like/going_to_be) {time} | good (morning/night/evening)
    play (something/some_music/the_news/the_radio/the_next_one/it_again/my_playlist) | never mind | go (home/back)
    show me (my_list/what's_new/my_tickets/something_good/the_trailer/all_films) | what's on {time}
    tell me (a_joke/the_time/the_news/more/about_this_movie) | (who/what) is (this/that/the_actor/the_star)
    i want to watch something (new/good/short/funny) {time} | (cancel/find/print) my tickets | a bit (louder/quieter)
    is there a cinema near (me/here/home) | remind me to (call_home/buy_tickets/close_the_window) {time}
    (go_back/skip_ahead) {number} (seconds/minutes) | (turn_on/turn_off) (subtitles/the_tv/the_alarm)
    how (long_is_left/does_this_work/loud_is_it) | (find/where_is) (my_phone/the_remote) | who is in the cast
    that was so (good/bad/long/loud) | will it (rain/snow/be_cold) {time} | (what/how) about (another_one/later/that)
    (next/previous/other) (song/movie/episode) | any (good/new) (movies/songs) {time} | listen to music in the {room}
""")
ABROAD = phrases("""
    kindly (play/screen/put) {film/song} | (details/information) (of/regarding) {film/song/actor/city}
    which (theatres/halls) in {city} are screening {film} | reserve {number} seats for {film} at {city} {time}
    {film} timings in {city} | {city} (weather/cinema_halls/programme) {time} | i fancy {film/song/genre}
    have you got {film/song/actor} | {actor} (pictures/filmography) | any {genre} pictures near {city}
    could we have {film/song} on | i am (at/going_to) {city} what is running | {film/song/actor/city} if you would
    kindly (reduce/increase) the sound | let us hear {song}
""")
OPENERS = phrases("please | hey | okay | so | um | hello | okay so | hey there")
COMMAND_OPENERS = phrases("can you | could you | will you")
COMMANDS = phrases("play | find | show | tell | turn | set | add | book | start | put | skip | stop | recommend")
CLOSERS = phrases("please | thanks | now | thank you | right now")
QUESTION_WORDS = phrases("who | what | what's | is | how | when | will | did | was | do | can | could | any")
