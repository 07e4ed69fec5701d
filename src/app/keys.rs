//! The key table: what each key does, and what help says of it.

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Loads the built-in pattern of this name.
    Load(&'static str),
    NewSoup,
    StartOrPause,
    Step,
    Reset,
    Faster,
    Slower,
    ZoomIn,
    ZoomOut,
    Look(Direction),
    Fit,
    KeepFitting,
    SwitchUniverse,
    GridLines,
    FullScreen,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Command {
    /// Whether holding its key down repeats it.
    pub fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::Faster | Self::Slower | Self::ZoomIn | Self::ZoomOut | Self::Look(_))
    }
}

/// A key going down.
#[derive(Clone, Copy)]
pub struct Press<'a> {
    pub position: PhysicalKey,
    pub meaning: &'a Key,
    pub modifiers: ModifiersState,
    pub alt_graph: bool,
}

/// A digit, found by its position so that it needs no Shift on any layout.
struct Digit {
    label: char,
    positions: [KeyCode; 2],
    plain: Command,
    shifted: Command,
}

const fn digit(label: char, positions: [KeyCode; 2], plain: Command, shifted: &'static str) -> Digit {
    Digit { label, positions, plain, shifted: Command::Load(shifted) }
}

const DIGITS: [Digit; 10] = {
    use Command::{Load, NewSoup};
    use KeyCode::*;
    [
        digit('1', [Digit1, Numpad1], Load("glider"), "block"),
        digit('2', [Digit2, Numpad2], Load("lwss"), "beehive"),
        digit('3', [Digit3, Numpad3], Load("mwss"), "loaf"),
        digit('4', [Digit4, Numpad4], Load("hwss"), "boat"),
        digit('5', [Digit5, Numpad5], Load("pulsar"), "tub"),
        digit('6', [Digit6, Numpad6], Load("pentadecathlon"), "blinker"),
        digit('7', [Digit7, Numpad7], Load("figure-eight"), "toad"),
        digit('8', [Digit8, Numpad8], Load("gosper-gun"), "beacon"),
        digit('9', [Digit9, Numpad9], Load("acorn"), "r-pentomino"),
        digit('0', [Digit0, Numpad0], NewSoup, "diehard"),
    ]
};

/// Any other key, found by what it types.
#[derive(Clone, Copy)]
enum Chord {
    Named(NamedKey),
    Typed(&'static str),
    /// With Ctrl, or Cmd on macOS.
    Control(&'static str),
}

const BINDINGS: &[(&[Chord], Command, &str)] = {
    use Chord::{Control, Named, Typed};
    use NamedKey::*;
    &[
        (&[Named(Enter)], Command::StartOrPause, "start or pause"),
        (&[Named(Space)], Command::Step, "one generation"),
        (&[Typed("R")], Command::Reset, "pause and return to the start"),
        (&[Typed("+"), Typed("="), Named(PageUp)], Command::Faster, "faster"),
        (&[Typed("-"), Named(PageDown)], Command::Slower, "slower"),
        (&[Typed("]")], Command::ZoomIn, "zoom in (or the wheel)"),
        (&[Typed("[")], Command::ZoomOut, "zoom out"),
        (&[Named(ArrowLeft)], Command::Look(Direction::Left), "pan left (or drag with the right or middle button)"),
        (&[Named(ArrowRight)], Command::Look(Direction::Right), "pan right"),
        (&[Named(ArrowUp)], Command::Look(Direction::Up), "pan up"),
        (&[Named(ArrowDown)], Command::Look(Direction::Down), "pan down"),
        (&[Typed("F")], Command::Fit, "fit the pattern"),
        (&[Typed("T")], Command::KeepFitting, "keep fitting it as it moves"),
        (&[Typed("U")], Command::SwitchUniverse, "move the pattern between the torus and the plane"),
        (&[Typed("L")], Command::GridLines, "grid lines"),
        (&[Named(F11)], Command::FullScreen, "full screen"),
        (&[Control("Q")], Command::Quit, "quit"),
    ]
};

pub fn command(press: Press<'_>) -> Option<Command> {
    let Press { modifiers, .. } = press;
    // Windows reports AltGr as Ctrl and Alt together.
    let alt_graph = press.alt_graph || modifiers.control_key() && modifiers.alt_key();
    let control = !alt_graph && (modifiers.control_key() || modifiers.super_key());
    // On macOS, Option does AltGr's job.
    let types_a_symbol = alt_graph || modifiers.alt_key();

    let is_pressed = |digit: &&Digit| digit.positions.iter().any(|&position| press.position == position);
    if let Some(digit) = DIGITS.iter().find(is_pressed).filter(|_| !types_a_symbol && !control) {
        return Some(if modifiers.shift_key() { digit.shifted } else { digit.plain });
    }
    let matches = |chord: &Chord| match (chord, press.meaning) {
        (Chord::Named(wanted), Key::Named(key)) => wanted == key,
        (Chord::Typed(wanted), Key::Character(text)) => !control && text.eq_ignore_ascii_case(wanted),
        (Chord::Control(wanted), Key::Character(text)) => control && text.eq_ignore_ascii_case(wanted),
        _ => false,
    };
    BINDINGS.iter().find(|(chords, ..)| chords.iter().any(matches)).map(|&(_, command, _)| command)
}

/// The key that loads a built-in pattern.
pub fn hotkey(name: &'static str) -> Option<String> {
    DIGITS.iter().find_map(|digit| {
        let ways = [(digit.plain, ""), (digit.shifted, "Shift+")];
        let (_, prefix) = ways.into_iter().find(|&(command, _)| command == Command::Load(name))?;
        Some(format!("{prefix}{}", digit.label))
    })
}

pub fn help() -> String {
    let label = |chord: &Chord| match chord {
        Chord::Named(key) => format!("{key:?}").replace("Arrow", ""),
        Chord::Typed(text) => (*text).to_owned(),
        Chord::Control(text) => format!("Ctrl+{text}"),
    };
    let digits =
        [("1-9, Shift+0-9".to_owned(), "load a pattern (`life patterns` lists them)"), ("0".to_owned(), "a new soup")];
    let others =
        BINDINGS.iter().map(|&(chords, _, help)| (chords.iter().map(label).collect::<Vec<_>>().join(" "), help));
    let lines: Vec<_> = digits.into_iter().chain(others).map(|(keys, help)| format!("  {keys:<16}{help}")).collect();
    format!("Keys in the window:\n{}", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use toruslife::catalog;

    use super::*;

    fn typed(position: KeyCode, text: &str, modifiers: ModifiersState, alt_graph: bool) -> Option<Command> {
        command(Press { position: position.into(), meaning: &Key::Character(text.into()), modifiers, alt_graph })
    }

    #[test]
    fn every_digit_loads_something_that_exists() {
        for command in DIGITS.iter().flat_map(|digit| [digit.plain, digit.shifted]) {
            assert!(
                matches!(command, Command::Load(name) if catalog::find(name).is_some()) || command == Command::NewSoup
            );
        }
    }

    #[test]
    fn azerty_digits_go_by_position_unless_alt_graph_is_held() {
        let none = ModifiersState::empty();
        assert_eq!(typed(KeyCode::Digit1, "&", none, false), Some(Command::Load("glider")));
        assert_eq!(typed(KeyCode::Digit1, "1", ModifiersState::SHIFT, false), Some(Command::Load("block")));
        assert_eq!(typed(KeyCode::Digit6, "-", none, false), Some(Command::Load("pentadecathlon")));
        assert_eq!(typed(KeyCode::Digit5, "[", none, true), Some(Command::ZoomOut));
        assert_eq!(
            typed(KeyCode::Digit5, "[", ModifiersState::CONTROL | ModifiersState::ALT, false),
            Some(Command::ZoomOut)
        );
        assert_eq!(typed(KeyCode::KeyA, "q", ModifiersState::CONTROL, false), Some(Command::Quit));
        assert_eq!(typed(KeyCode::KeyR, "r", ModifiersState::CONTROL, false), None);
    }
}
