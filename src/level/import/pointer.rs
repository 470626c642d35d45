//! Writes a level that only points at a map, and holds what was chosen.

use super::Import;
use crate::{
    level::{LevelError, source::Source, toml_text::set},
    storage,
};
use std::path::Path;
use toml_edit::{Array, DocumentMut, Table, value};

impl Import {
    /// The text of a level at `path` that points at the map. Given the text of an `original` such
    /// level, it keeps that one's comments and other keys.
    pub fn to_toml(&self, path: &Path, original: Option<&str>) -> Result<String, LevelError> {
        let parsed = original.unwrap_or_default().parse::<DocumentMut>();
        let mut document = parsed.map_err(|error| LevelError::new(path, error.message()))?;
        let whole = |path: &Path| storage::tidy(&storage::whole_path(path));
        let source = pathdiff::diff_paths(whole(&self.map), whole(path).with_file_name(""));
        let source = source.unwrap_or_else(|| whole(&self.map));
        let source = source.to_str().ok_or_else(|| {
            LevelError::new(&self.map, "its name is not Unicode, so TOML can't hold it")
        })?;
        set(&mut document, "source", value(source.replace(std::path::MAIN_SEPARATOR, "/")));
        if let Some((_, place)) = &self.levels {
            set(&mut document, "level", value(self.level_name(*place)));
        }
        let table = document.entry("choose").or_insert_with(|| Table::new().into());
        if let Some(table) = table.as_table_mut() {
            table.retain(|list, _| self.choice.lists.contains_key(list));
        } else {
            *table = Table::new().into();
        }
        let table = table.as_table_mut().expect("it was just made a table");
        for (list, parts) in &self.choice.lists {
            set(table, list, value(Array::from_iter(parts)));
        }
        let is_crlf = original.is_some_and(|text| text.contains("\r\n"));
        let text = document.to_string();
        Ok(if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text })
    }

    /// Writes [that text](Self::to_toml) to `path`, atomically.
    pub fn save(&self, path: &Path, original: Option<&[u8]>) -> Result<(), LevelError> {
        let original = original.map(|bytes| Source::decode(path, bytes)).transpose()?;
        storage::write(path, self.to_toml(path, original.as_ref().map(Source::text))?.as_bytes())
            .map_err(|error| LevelError::new(path, format_args!("can't be written: {error}")))
    }
}
