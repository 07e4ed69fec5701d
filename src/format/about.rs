//! A pattern's name, author and comments.

use std::io::{self, Write};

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

/// Those of RLE and macrocell.
pub(super) const HASH_TAGS: Tags = Tags { name: "#N ", author: "#O ", comment: "#C " };

/// Comments past this are dropped, so that a small gzip file cannot fill the memory with them.
const MOST_BYTES: usize = 4 << 20;

impl About {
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
                self.comments.extend((self.bytes <= MOST_BYTES).then(|| clean(text)));
            }
            (None, None, None) => return false,
        }
        true
    }

    pub(super) fn write(&self, out: &mut impl Write, tags: &Tags) -> io::Result<()> {
        let named =
            [(tags.name, &self.name), (tags.author, &self.author)].map(|(tag, text)| Some((tag, text.as_ref()?)));
        let mut lines = named.into_iter().flatten().chain(self.comments.iter().map(|text| (tags.comment, text)));
        lines.try_for_each(|(tag, text)| writeln!(out, "{}", format!("{tag}{text}").trim_end()))
    }
}
