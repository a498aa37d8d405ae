//! The log that a board's `Session` writes to its serial port.

use std::num::NonZeroUsize;
use std::path::Path;

use motes_core::Body;
use motes_core::glam::DVec3;

use super::{Action, Entry, Note, Recording, Stir};
use crate::files::{MAX_FILE_BYTES, read_bytes};
use crate::limits::MOST_STEPS;
use crate::{Column, Error, Scene};

/// What begins each line of the log. The port may carry other lines too.
const MARK: &str = "motes ";

/// From one start of a scene to the last hash before the next.
#[derive(Default)]
struct Play {
    physics_version: u32,
    entries: Vec<Entry>,
    /// How many entries there are up to the last hash.
    hashed: usize,
    /// The first line that could not be read, and why, with how many entries came before it.
    damage: Option<(usize, String)>,
}

enum Line {
    Start { physics_version: u32, hash: u64 },
    Note(Note),
}

impl Recording {
    /// Reads what a board logged as it played this scene. The log may hold several sessions of the scene: `session` counts them
    /// from 1, and by default it is the last. The recording ends at the session's last hash.
    ///
    /// # Errors
    ///
    /// If the log cannot be read, has no such session, or has a damaged line in it.
    pub fn from_board_log(
        scene: &Scene,
        log: impl AsRef<Path>,
        session: Option<NonZeroUsize>,
    ) -> Result<Self, Error> {
        let path = log.as_ref();
        let refuse = |why: String| Error::input(format!("cannot replay {}: {why}", path.display()));
        let (name, hash) = (scene.name(), scene.state().hash());
        // A port that is opened in mid-byte, or a chip that boots at another speed, gives bytes that are no text.
        let mut plays = plays(&String::from_utf8_lossy(&read_bytes(path, MAX_FILE_BYTES)?), hash.0);
        let count = plays.len();
        if count == 0 {
            return Err(refuse(format!(
                "no session in it starts as {name} does, with the hash {hash}, and goes on to another hash"
            )));
        }
        let number = session.map_or(count, NonZeroUsize::get);
        if number > count {
            return Err(refuse(format!("there is no session {number} of {name} in it, as it has {count}")));
        }
        let Play { physics_version, mut entries, hashed, damage } = plays.swap_remove(number - 1);
        if let Some((_, why)) = damage.filter(|&(before, _)| before < hashed) {
            return Err(refuse(why));
        }
        entries.truncate(hashed);
        let (state, settings, steps) =
            (scene.state().clone(), scene.settings().clone(), entries[hashed - 1].step);
        let scene = Scene::from_parts(name.into(), state, settings, steps, scene.view().clone());
        Ok(Self { scene, physics_version, entries })
    }
}

/// Those that start with this hash, and log another.
fn plays(log: &str, first_hash: u64) -> Vec<Play> {
    let (mut plays, mut is_wanted) = (Vec::<Play>::new(), false);
    for (number, line) in (1..).zip(log.lines()) {
        let Some((_, words)) = line.rsplit_once(MARK) else { continue };
        let read = read_line(words);
        if let Ok((_, Line::Start { physics_version, hash })) = read {
            is_wanted = hash == first_hash;
            plays.extend(is_wanted.then(|| Play { physics_version, ..Play::default() }));
        }
        let Some(play) = plays.last_mut().filter(|_| is_wanted) else { continue };
        let why = match read {
            Ok((_, Line::Start { .. })) => continue,
            Ok((step, _)) if play.entries.last().is_some_and(|last| step < last.step) => {
                "its step is out of order".into()
            }
            Ok((step, Line::Note(note))) => {
                if matches!(note, Note::Hash(_)) {
                    play.hashed = play.entries.len() + 1;
                }
                play.entries.push(Entry { step, note });
                continue;
            }
            Err(why) => why,
        };
        play.damage.get_or_insert((play.entries.len(), format!("line {number} is damaged: {why}")));
    }
    plays.retain(|play| play.hashed > 0);
    plays
}

fn read_line(line: &str) -> Result<(u64, Line), String> {
    let mut words = Words(line.split_ascii_whitespace());
    let step = words.take("a step", |word| word.parse().ok().filter(|&step| step <= MOST_STEPS))?;
    let action = |action| Line::Note(Note::Action(action));
    let line = match words.take("an input", Some)? {
        "start" => Line::Start { physics_version: words.whole("a physics version")?, hash: words.hash()? },
        "hash" => Line::Note(Note::Hash(words.hash()?)),
        "tilt" => action(Action::Tilt(words.vector()?)),
        "stir" => {
            let stir = Stir::new(words.vector()?, words.number()?, words.vector()?, words.number()?);
            action(Action::Stir(Stir { axis: words.vector()?, ..stir }))
        }
        "add" => action(Action::Add(words.body()?)),
        "remove" => action(Action::Remove(words.whole("an id")?)),
        "force" => action(Action::ApplyForce { id: words.whole("an id")?, force: words.vector()? }),
        "impulse" => action(Action::ApplyImpulse { id: words.whole("an id")?, impulse: words.vector()? }),
        other => return Err(unexpected("an input", other)),
    };
    words.0.next().map_or(Ok((step, line)), |word| Err(unexpected("the end of the line", word)))
}

struct Words<'a>(std::str::SplitAsciiWhitespace<'a>);

impl<'a> Words<'a> {
    fn take<T>(&mut self, what: &str, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T, String> {
        let word = self.0.next().ok_or_else(|| format!("it ends where {what} should be"))?;
        read(word).ok_or_else(|| unexpected(what, word))
    }

    fn whole(&mut self, what: &str) -> Result<u32, String> {
        self.take(what, |word| word.parse().ok())
    }

    fn hash(&mut self) -> Result<u64, String> {
        self.take("a hash", |word| bits(word).filter(|_| word.len() == 16))
    }

    fn number(&mut self) -> Result<f64, String> {
        self.take("a number", number)
    }

    fn vector(&mut self) -> Result<DVec3, String> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    fn body(&mut self) -> Result<Body, String> {
        let mut body = Body::default();
        for word in &mut self.0 {
            let pair = word.split_once('=').and_then(|(name, value)| Column::parse(name).zip(number(value)));
            let (column, value) = pair.ok_or_else(|| unexpected("a column and its value", word))?;
            column.set(&mut body, value).map_err(|error| error.to_string())?;
        }
        Ok(body)
    }
}

fn unexpected(what: &str, word: &str) -> String {
    format!("{:?} is where {what} should be", String::from_iter(word.chars().take(40)))
}

/// Up to 16 hexadecimal digits, from the top.
fn bits(word: &str) -> Option<u64> {
    let missing = 16usize.checked_sub(word.len()).filter(|_| !word.starts_with('+'))?;
    Some(u64::from_str_radix(word, 16).ok()? << (4 * missing))
}

fn number(word: &str) -> Option<f64> {
    bits(word).map(f64::from_bits).filter(|number| number.is_finite())
}
