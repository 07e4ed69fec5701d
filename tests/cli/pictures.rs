//! `-o x.png`, `-o x.gif` and `--plot`.

use std::{collections::HashSet, fs, io::BufReader, path::Path};

use toruslife::render::Palette;

use crate::{assert_refused, life, printed};

/// A picture in characters: `O` alive, `+` born, `-` died, `.` dead and `?` anything else.
fn spelled(pixels: &[u8], channels: usize, width: usize) -> Vec<String> {
    let Palette { alive, born, died, dead, .. } = Palette::DARK;
    let known = [(alive, 'O'), (born, '+'), (died, '-'), (dead, '.')];
    let character =
        |pixel: &[u8]| known.iter().find(|(colour, _)| pixel[..3] == *colour).map_or('?', |&(_, character)| character);
    pixels.chunks(channels * width).map(|row| row.chunks(channels).map(character).collect()).collect()
}

fn png(path: &Path) -> Vec<String> {
    let mut reader = png::Decoder::new(BufReader::new(fs::File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width;
    spelled(&pixels, 3, width as usize)
}

fn gif(path: &Path) -> Vec<Vec<String>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(fs::File::open(path).unwrap()).unwrap().into_iter().map(Result::unwrap);
    frames.map(|frame| spelled(&frame.buffer, 4, frame.width.into())).collect()
}

#[test]
fn a_png_has_the_region_at_the_scale() {
    let folder = tempfile::tempdir().unwrap();
    let drawn = |arguments: &str| {
        printed(life(folder.path(), &format!("run {arguments} -o a.png")));
        png(&folder.path().join("a.png"))
    };
    assert_eq!(drawn("blinker --gens 101 --region -1,-1,4x3 --scale 1"), [".+..", "-O-.", ".+.."]);
    assert_eq!(drawn("blinker --gens 1 --region 0,0,2x1 --scale 2 --plain"), ["OO..", "OO.."]);
    assert_eq!(drawn("block --size 4x3 --scale 1 --engine gpu"), [".OO.", ".OO.", "...."]);
    assert_eq!(drawn("block --size 4x3 --scale 1 --region 0,1,4x3"), ["....", "O..O", "O..O"]);
    assert_eq!(drawn("--soup 1 --size 8x4 --scale 1/4"), ["OO"]);

    assert_eq!(drawn("blinker --rule B0/S --gens 1 --scale 1 --plain")[2..4], ["OO.....OO"; 2]);

    // So large that it is drawn in bands.
    let soup = "--soup 0.5 --seed 3 --size 3001x1500";
    let alive = drawn(&format!("{soup} --scale 1")).concat().matches('O').count();
    assert!(printed(life(folder.path(), &format!("run {soup}"))).contains(&format!("population {alive} ")));
    assert_refused(&mut life(folder.path(), "run glider --size 9000 --scale 8 --gens 1e30 -o a.png"), "too large");
}

#[test]
fn a_gif_follows_the_pattern_in_one_region() {
    let folder = tempfile::tempdir().unwrap();
    printed(life(folder.path(), "run glider --gens 8 --every 4 --scale 1 --plain -o a.gif"));
    let frames = gif(&folder.path().join("a.gif"));
    assert_eq!(frames.iter().map(Vec::len).collect::<Vec<_>>(), [9; 3]);
    assert_eq!([&frames[0][4], &frames[1][5], &frames[2][6]], ["..OOO....", "...OOO...", "....OOO.."]);
}

#[test]
fn a_long_gif_of_an_oscillator_shows_its_phases() {
    let folder = tempfile::tempdir().unwrap();
    for generations in [400, 600, 1200] {
        printed(life(folder.path(), &format!("run pulsar --gens {generations} --scale 1 --plain -o a.gif")));
        let first: HashSet<_> = gif(&folder.path().join("a.gif")).into_iter().take(3).collect();
        assert_eq!(first.len(), 3, "{generations}");
    }
}

#[test]
fn a_plot_has_its_line_and_keeps_a_name_as_text() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), "#N <script>&\nb2o$2o$bo!").unwrap();
    printed(life(folder.path(), "run a.rle --gens 99 --plot a.svg"));
    let svg = fs::read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(svg.contains("&lt;script&gt;&amp;") && svg.lines().any(|line| line.matches(',').count() == 100));
    printed(life(folder.path(), "sweep --size 16 --soups 2 --plot a.png"));
    assert_eq!(png(&folder.path().join("a.png")).len(), 600);
}
