//! The key table: what each key does, and what help says of it.

use toruslife::model::Symmetry;
use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use super::request::{Command, Direction, Tool};

/// A key going down.
#[derive(Clone, Copy)]
pub struct Press<'a> {
    pub position: PhysicalKey,
    pub meaning: &'a Key,
    pub modifiers: ModifiersState,
    pub alt_graph: bool,
    /// Set if there is a selection, and the keyboard is Apple's, whose key named delete is Backspace.
    pub backspace_deletes: bool,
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
    Shifted(&'static str),
    /// With Ctrl, or Cmd on macOS.
    Control(&'static str),
    ControlShifted(&'static str),
}

impl Chord {
    fn label(self) -> String {
        match self {
            Self::Named(key) => format!("{key:?}").replace("Arrow", ""),
            Self::Typed(text) => text.into(),
            Self::Shifted(text) => format!("Shift+{text}"),
            Self::Control(text) => format!("Ctrl+{text}"),
            Self::ControlShifted(text) => format!("Ctrl+Shift+{text}"),
        }
    }
}

type Binding = (&'static [Chord], Command, &'static str);

/// The keys other than digits, by the topic that help lists them under.
const BINDINGS: &[(&str, &[Binding])] = {
    use Chord::{Control, ControlShifted, Named, Shifted, Typed};
    use NamedKey::{
        ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Delete, Enter, Escape, F11, PageDown, PageUp, Space,
    };
    &[
        (
            "Time",
            &[
                (&[Named(Enter)], Command::StartOrPause, "start or pause"),
                (&[Named(Space)], Command::Step, "one generation"),
                (&[Typed("B"), Named(Backspace)], Command::StepBack, "one generation back"),
                (&[Typed("R")], Command::Reset, "stop: return to the start"),
                (&[Typed("G")], Command::AskGeneration, "go to a generation"),
                (&[Typed("+"), Typed("="), Named(PageUp)], Command::Faster, "faster"),
                (&[Typed("-"), Named(PageDown)], Command::Slower, "slower"),
                (&[Control("Z")], Command::Undo, "undo"),
                (&[ControlShifted("Z"), Control("Y")], Command::Redo, "redo"),
                (&[Named(Escape)], Command::Cancel, "cancel, or deselect"),
            ],
        ),
        (
            "View",
            &[
                (&[Typed("]")], Command::ZoomIn, "zoom in"),
                (&[Typed("[")], Command::ZoomOut, "zoom out"),
                (&[Named(ArrowLeft)], Command::Look(Direction::Left), "pan"),
                (&[Named(ArrowRight)], Command::Look(Direction::Right), "pan"),
                (&[Named(ArrowUp)], Command::Look(Direction::Up), "pan"),
                (&[Named(ArrowDown)], Command::Look(Direction::Down), "pan"),
                (&[Typed("F")], Command::Fit, "fit the pattern"),
                (&[Typed("T")], Command::KeepFitting, "keep fitting it as it moves"),
                (&[Typed("L")], Command::GridLines, "grid lines"),
                (&[Typed("C")], Command::Colours, "colour births and deaths"),
                (&[Typed("Y")], Command::Graph, "population graph"),
                (&[Typed("P")], Command::Sidebar, "side panel"),
                (&[Named(F11)], Command::FullScreen, "full screen"),
            ],
        ),
        (
            "Editing",
            &[
                (&[Typed("D")], Command::Use(Tool::Draw), "draw; from a live cell, erase"),
                (&[Typed("S")], Command::Use(Tool::Select), "select (or drag with Shift)"),
                (&[Typed("M")], Command::Use(Tool::Move), "move the view"),
                (&[Control("A")], Command::SelectAll, "select all"),
                (&[Control("C")], Command::Copy, "copy, as RLE"),
                (&[Control("X")], Command::Cut, "cut"),
                (&[Control("V")], Command::Paste, "paste, and click to place"),
                (&[Named(Delete)], Command::Clear, "clear the selection"),
                (&[Control("5")], Command::RandomFill, "fill it at random"),
                (&[Typed("X")], Command::Turn(Symmetry::FLIP_LEFT_RIGHT), "flip it left to right"),
                (&[Shifted("X")], Command::Turn(Symmetry::FLIP_TOP_BOTTOM), "flip it top to bottom"),
                (&[Typed(">")], Command::Turn(Symmetry::CLOCKWISE), "rotate it clockwise"),
                (&[Typed("<")], Command::Turn(Symmetry::ANTICLOCKWISE), "rotate it anticlockwise"),
            ],
        ),
        (
            "Universe",
            &[
                (&[Typed("U")], Command::SwitchUniverse, "between torus and plane"),
                (&[Typed("I")], Command::Identify, "identify the pattern or selection"),
                (&[Control("N")], Command::New, "a new, empty universe"),
                (&[Control("O")], Command::Open, "open a file"),
                (&[Control("S")], Command::Save, "save"),
                (&[ControlShifted("S")], Command::SavePicture, "save a picture"),
                (&[Typed("H"), Typed("?")], Command::Help, "help"),
                (&[Control("Q")], Command::Quit, "quit"),
            ],
        ),
    ]
};

fn bindings() -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().flat_map(|(_, bindings)| *bindings)
}

pub fn command(press: Press<'_>) -> Option<Command> {
    let Press { modifiers, .. } = press;
    if press.backspace_deletes && *press.meaning == NamedKey::Backspace {
        return Some(Command::Clear);
    }
    // Windows reports AltGr as Ctrl and Alt together.
    let alt_graph = press.alt_graph || modifiers.control_key() && modifiers.alt_key();
    let control = !alt_graph && (modifiers.control_key() || modifiers.super_key());
    // On macOS, Option does AltGr's job.
    let types_a_symbol = alt_graph || modifiers.alt_key();

    let is_pressed = |digit: &&Digit| digit.positions.iter().any(|&position| press.position == position);
    if let Some(digit) = DIGITS.iter().find(is_pressed).filter(|_| !types_a_symbol && !control) {
        return Some(if modifiers.shift_key() { digit.shifted } else { digit.plain });
    }
    let shift = modifiers.shift_key();
    let fit = |chord: Chord| {
        let (wanted, with_control, with_shift) = match (chord, press.meaning) {
            (Chord::Named(wanted), Key::Named(key)) => return (wanted == *key).then_some(0),
            (Chord::Named(_), _) => return None,
            (Chord::Typed(wanted), _) => (wanted, false, false),
            (Chord::Shifted(wanted), _) => (wanted, false, true),
            (Chord::Control(wanted), _) => (wanted, true, false),
            (Chord::ControlShifted(wanted), _) => (wanted, true, true),
        };
        let typed = matches!(press.meaning, Key::Character(text) if text.eq_ignore_ascii_case(wanted));
        // Shift may be needed just to type the character, so a chord that names it merely fits better.
        (typed && control == with_control && (shift || !with_shift)).then_some(u8::from(with_shift))
    };
    let fits = bindings().filter_map(|&(chords, command, _)| Some((chords.iter().copied().find_map(fit)?, command)));
    fits.max_by_key(|&(fit, _)| fit).map(|(_, command)| command)
}

/// The first key that gives a command.
pub fn key_for(wanted: Command) -> Option<String> {
    let digits = DIGITS
        .iter()
        .flat_map(|digit| [(digit.plain, digit.label.to_string()), (digit.shifted, format!("Shift+{}", digit.label))]);
    let others = bindings().map(|&(chords, command, _)| (command, chords[0].label()));
    digits.chain(others).find(|&(command, _)| command == wanted).map(|(_, key)| key)
}

/// A line of help.
pub struct Hint {
    pub keys: Vec<String>,
    pub effect: &'static str,
}

/// The whole table, by topic.
pub fn hints() -> Vec<(&'static str, Vec<Hint>)> {
    let hint = |same: &[Binding]| Hint {
        keys: same.iter().flat_map(|(chords, ..)| *chords).map(|chord| chord.label()).collect(),
        effect: same[0].2,
    };
    let works_here = |same: &&[Binding]| crate::platform::IS_DESKTOP || same[0].1 != Command::Quit;
    let digits = vec![
        Hint { keys: vec!["1-9".into(), "Shift+0-9".into()], effect: "load a pattern" },
        Hint { keys: vec!["0".into()], effect: "a new random soup" },
    ];
    let others = BINDINGS
        .iter()
        .map(|&(topic, bindings)| (topic, bindings.chunk_by(|a, b| a.2 == b.2).filter(works_here).map(hint).collect()));
    std::iter::once(("Patterns", digits)).chain(others).collect()
}

pub fn help() -> String {
    let line = |Hint { keys, effect }| format!("\n  {:<24}{effect}", keys.join(" "));
    format!("Keys in the window:{}", hints().into_iter().flat_map(|(_, hints)| hints).map(line).collect::<String>())
}

#[cfg(test)]
mod tests {
    use toruslife::catalog;

    use super::*;

    fn typed(position: KeyCode, text: &str, modifiers: ModifiersState, alt_graph: bool) -> Option<Command> {
        let meaning = &Key::Character(text.into());
        command(Press { position: position.into(), meaning, modifiers, alt_graph, backspace_deletes: false })
    }

    #[test]
    fn apples_delete_key_clears_a_selection() {
        let (position, meaning) = (KeyCode::Backspace.into(), &Key::Named(NamedKey::Backspace));
        let press =
            Press { position, meaning, modifiers: ModifiersState::empty(), alt_graph: false, backspace_deletes: false };
        assert_eq!(command(press), Some(Command::StepBack));
        assert_eq!(command(Press { backspace_deletes: true, ..press }), Some(Command::Clear));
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

    #[test]
    fn shift_changes_only_the_keys_that_name_it() {
        let (shift, control) = (ModifiersState::SHIFT, ModifiersState::CONTROL);
        assert_eq!(typed(KeyCode::KeyX, "X", shift, false), Some(Command::Turn(Symmetry::FLIP_TOP_BOTTOM)));
        // As with Caps Lock.
        assert_eq!(
            typed(KeyCode::KeyX, "X", ModifiersState::empty(), false),
            Some(Command::Turn(Symmetry::FLIP_LEFT_RIGHT))
        );
        assert_eq!(typed(KeyCode::KeyZ, "Z", shift | control, false), Some(Command::Redo));
        assert_eq!(typed(KeyCode::Slash, "?", shift, false), Some(Command::Help));
    }
}
