//! Workbooks, made as a spreadsheet makes them.

use std::io::{Cursor, Write};

/// The second style shows a number as a date.
const STYLES: &str =
    r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;

/// An .xlsx file with one sheet, of these `<row>` elements.
pub fn workbook(rows: &str) -> Vec<u8> {
    workbook_of(&[("名单", rows)])
}

/// Each tab has a name and its rows.
pub fn workbook_of(tabs: &[(&str, &str)]) -> Vec<u8> {
    let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
    };
    let (mut parts, mut links, mut sheets) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in tabs.iter().enumerate() {
        let file = format!("worksheets/sheet{id}.xml");
        links += &link(id, "worksheet", &file);
        sheets += &format!(r#"<sheet name="{name}" r:id="r{id}"/>"#);
        parts.push((
            format!("xl/{file}"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root = link(1, "officeDocument", "xl/workbook.xml");
    let others = [
        ("xl/styles.xml", STYLES.to_owned()),
        (
            "_rels/.rels",
            format!("<Relationships>{root}</Relationships>"),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            format!("<Relationships>{links}</Relationships>"),
        ),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{kinds}"><sheets>{sheets}</sheets></workbook>"#),
        ),
    ];
    parts.extend(others.map(|(name, xml)| (name.to_owned(), xml)));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// From column B on. "day 44256" is a date, as Excel counts them.
pub fn workbook_row(line: usize, cells: &[&str]) -> String {
    let cell =
        |(column, value): (char, &&str)| match (value.strip_prefix("day "), value.parse::<f64>()) {
            (Some(day), _) => format!(r#"<c r="{column}{line}" s="1"><v>{day}</v></c>"#),
            (_, Ok(_)) => format!(r#"<c r="{column}{line}"><v>{value}</v></c>"#),
            _ => format!(r#"<c r="{column}{line}" t="inlineStr"><is><t>{value}</t></is></c>"#),
        };
    format!(
        r#"<row r="{line}">{}</row>"#,
        ('B'..).zip(cells).map(cell).collect::<String>()
    )
}
