//! Any XML in a sheet is boards or an error. The target packs it, since a mutated archive fails its checksum.
#![no_main]

use std::io::{Cursor, Read, Write};

use life_core::format::ReadOptions;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

/// Workbooks, each with the name of the file in it that holds the cells.
const WORKBOOKS: [(&[u8], &str); 2] = [
    (include_bytes!("../../tests/boards/row.xlsx"), "xl/worksheets/sheet1.xml"),
    (include_bytes!("../../tests/boards/frame.ods"), "content.xml"),
];

fn with_file_replaced(workbook: &[u8], replaced: &str, xml: &[u8]) -> Vec<u8> {
    let mut original = ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..original.len() {
        let mut file = original.by_index(index).unwrap();
        let name = file.name().unwrap().into_owned();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        copy.start_file(&name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored)).unwrap();
        copy.write_all(if name == replaced { xml } else { &bytes }).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|xml: &[u8]| {
    for (workbook, sheet) in WORKBOOKS {
        let bytes = with_file_replaced(workbook, sheet, xml);
        life_import::Reader::new(&bytes[..], ReadOptions::default()).into_iter().flatten().for_each(drop);
    }
});
