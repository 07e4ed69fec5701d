//! The Life Lexicon, as its text file or as the HTML in Golly's help.

use crate::text::printable;

#[derive(Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    /// The entry's text before the diagram.
    pub text: String,
    /// The cells, in the Plaintext format.
    pub diagram: String,
}

/// An entry for each diagram.
pub fn entries(lexicon: &str) -> Vec<Entry> {
    let is_html = lexicon.contains("lexpatt:");
    let plain = if is_html { without_markup(lexicon) } else { lexicon.replace(['{', '}'], "") };
    let is_row = |line: &str| !line.is_empty() && line.bytes().all(|byte| b".*O$".contains(&byte));

    let mut entries = Vec::new();
    let (mut name, mut words, mut diagrams) = (None, Vec::new(), 0);
    let lines: Vec<_> = plain.lines().collect();
    for run in lines.chunk_by(|a, b| is_row(a.trim()) && is_row(b.trim())) {
        if let Some((title, rest)) = run[0].strip_prefix(':').and_then(|line| line.split_once(':')) {
            (name, words, diagrams) = (Some(printable(title)), rest.split_whitespace().collect(), 0);
        } else if !is_row(run[0].trim()) {
            words.extend(run[0].split_whitespace());
        } else if let Some(name) = name.as_ref().filter(|_| run.iter().any(|row| row.contains(['*', 'O']))) {
            diagrams += 1;
            entries.push(Entry {
                name: if diagrams == 1 { name.clone() } else { format!("{name} ({diagrams})") },
                text: printable(&std::mem::take(&mut words).join(" ")),
                diagram: run.iter().map(|row| row.trim().replace('$', "") + "\n").collect(),
            });
        }
    }
    entries
}

/// The HTML in the shape of the text file, in which an entry starts `:name:`.
fn without_markup(html: &str) -> String {
    let mut text = String::new();
    let mut in_heading = false;
    for (tag, after) in html.split('<').filter_map(|part| part.split_once('>')) {
        if tag.starts_with("a name=") {
            in_heading = true;
        } else if tag == "/b" && std::mem::take(&mut in_heading) {
            text.push(':');
        }
        text.push_str(after);
    }
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&times;", "x"), ("&amp;", "&")]
        .into_iter()
        .fold(text, |text, (entity, character)| text.replace(entity, character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_html_give_the_same_entries() {
        let text = ":word: No picture.\r\n\r\n:pair: (p1) Two {cell}s,\r\n   a & b.\r\n\t*.*\r\n\t...\r\n   Or so:\r\n\t**\r\n";
        let html = "<p><a name=word>:</a><b>word</b> No picture.\n\
            <p><a name=pair>:</a><b>pair</b> (p1) Two <a href=\"x\">cell</a>s,\na &amp; <b>b</b>.\n\
            <center><pre><a href=\"lexpatt:\">\n*.*$\n...$\n</a></pre></center>\nOr so:\n<pre><a href=\"lexpatt:\">\n**\n</a></pre>";
        let entry = |name: &str, text: &str, diagram: &str| Entry {
            name: name.into(),
            text: text.into(),
            diagram: diagram.into(),
        };
        for lexicon in [text, html] {
            assert_eq!(
                entries(lexicon),
                [entry("pair", "(p1) Two cells, a & b.", "*.*\n...\n"), entry("pair (2)", "Or so:", "**\n")]
            );
        }
    }
}
