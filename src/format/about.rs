//! A pattern's name, author and comments.

use std::io::{self, Write};

use crate::model::Soup;

/// What people have written about a pattern. None of it has control characters.
#[derive(Clone, Debug, Default)]
pub struct About {
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    bytes: usize,
}

/// How a format starts the line of a name, an author and a comment.
pub(super) struct Tags {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
}

/// The tags of RLE and macrocell.
pub(super) const HASH_TAGS: Tags = Tags { name: "#N ", author: "#O ", comment: "#C " };
/// The tags of plaintext.
pub(super) const BANG_TAGS: Tags = Tags { name: "!Name: ", author: "!Author: ", comment: "!" };

/// Longer lines are wrapped as they are written. Golly cannot read one of 10,000 bytes.
const LONGEST_LINE: usize = 1000;
/// What starts the comment that names a soup's seed.
const SOUP_NOTE: &str = "toruslife soup seed: ";

/// Comments past this are dropped, so that a small gzip file cannot fill the memory with them.
const MOST_BYTES: usize = 4 << 20;

impl About {
    /// A note of how to sow a soup again.
    pub(crate) fn of_soup(Soup { density, seed, rect }: &Soup) -> Self {
        let settings = format!("soup density: {density}, size: {}x{}", rect.width(), rect.height());
        Self { comments: vec![format!("{SOUP_NOTE}{seed}"), settings], ..Self::default() }
    }

    /// The seed of the soup that the pattern has grown from, if a run of that saved it.
    pub fn seed(&self) -> Option<u64> {
        self.comments.iter().find_map(|comment| comment.strip_prefix(SOUP_NOTE)?.parse().ok())
    }

    /// What the pattern is called.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Who found or built it.
    pub fn author(&self) -> Option<&str> {
        self.author.as_deref()
    }

    /// Everything else, a line each.
    pub fn comments(&self) -> &[String] {
        &self.comments
    }

    /// Takes in a line that starts with one of the tags, and says whether it did. A second name or
    /// author becomes a comment.
    pub(super) fn read_line(&mut self, line: &str, tags: &Tags) -> bool {
        let after = |tag: &str| {
            let word = tag.trim_end();
            let (start, rest) = line.split_at_checked(word.len())?;
            start.eq_ignore_ascii_case(word).then(|| rest.strip_prefix(&tag[word.len()..]).unwrap_or(rest))
        };
        let clean = |text: &str| text.replace('\t', " ").replace(char::is_control, "").trim_end().to_owned();
        match (after(tags.name), after(tags.author), after(tags.comment)) {
            (Some(name), ..) if self.name.is_none() => self.name = Some(clean(name.trim())),
            (_, Some(author), _) if self.author.is_none() => self.author = Some(clean(author.trim())),
            (.., Some(text)) | (Some(text), ..) | (_, Some(text), _) => {
                self.bytes += text.len() + size_of::<String>();
                if self.bytes <= MOST_BYTES {
                    self.comments.push(clean(text));
                }
            }
            (None, None, None) => return false,
        }
        true
    }

    pub(super) fn write(&self, out: &mut impl Write, tags: &Tags) -> io::Result<()> {
        let named =
            [(tags.name, &self.name), (tags.author, &self.author)].map(|(tag, text)| Some((tag, text.as_ref()?)));
        let lines = named.into_iter().flatten().chain(self.comments.iter().map(|text| (tags.comment, text)));
        for (mut tag, text) in lines {
            let mut rest = Some(text.as_str());
            while let Some((line, more)) = rest.map(first_line) {
                writeln!(out, "{}", format!("{tag}{line}").trim_end())?;
                (tag, rest) = (tags.comment, more);
            }
        }
        Ok(())
    }
}

/// As much as fits on a line, broken at a space if there is one, and the rest if there is any.
fn first_line(text: &str) -> (&str, Option<&str>) {
    if text.len() <= LONGEST_LINE {
        return (text, None);
    }
    let most = text.floor_char_boundary(LONGEST_LINE);
    match text[..most].rfind(' ') {
        Some(space) => (&text[..space], Some(&text[space + 1..])),
        None => (&text[..most], Some(&text[most..])),
    }
}
