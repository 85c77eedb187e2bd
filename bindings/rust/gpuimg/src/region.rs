//! A page's roles and tables.

use std::mem;

use crate::{sys, text, Rect};

/// What a [`Region`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Running text.
    Paragraph,
    /// It has a level.
    Heading,
    /// Its level is its depth.
    ListItem,
    /// It has a [`Table`].
    Table,
    /// Of a table or a picture.
    Caption,
    /// A running header or page number above the page's text.
    Header,
    /// The same below it.
    Footer,
    /// It has no text.
    Picture,
}

impl Role {
    pub(crate) fn from_raw(raw: i32) -> Self {
        match raw {
            sys::GPUIMG_ROLE_HEADING => Self::Heading,
            sys::GPUIMG_ROLE_LIST_ITEM => Self::ListItem,
            sys::GPUIMG_ROLE_TABLE => Self::Table,
            sys::GPUIMG_ROLE_CAPTION => Self::Caption,
            sys::GPUIMG_ROLE_HEADER => Self::Header,
            sys::GPUIMG_ROLE_FOOTER => Self::Footer,
            sys::GPUIMG_ROLE_PICTURE => Self::Picture,
            _ => Self::Paragraph,
        }
    }
}

/// The way that a line is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// As English is.
    LeftToRight,
    /// As Arabic is.
    RightToLeft,
    /// As Japanese is in columns.
    TopToBottom,
}

impl Direction {
    pub(crate) fn from_raw(raw: i32) -> Self {
        match raw {
            sys::GPUIMG_DIRECTION_RIGHT_TO_LEFT => Self::RightToLeft,
            sys::GPUIMG_DIRECTION_TOP_TO_BOTTOM => Self::TopToBottom,
            _ => Self::LeftToRight,
        }
    }
}

/// A part of a page that has one role. Each word is in one region.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// What it is for.
    pub role: Role,
    /// Of a heading, from 1 to 6; of a list item, its depth from 1; else 0.
    pub level: usize,
    /// On one line, with broken words joined. A table has a line for each row, and tabs between its columns.
    pub text: String,
    /// Where it is.
    pub rect: Rect,
    /// 0 to 100.
    pub confidence: f64,
    /// For the role [`Role::Table`].
    pub table: Option<Table>,
}

/// Rows and columns of cells.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// With the header's.
    pub row_count: usize,
    /// At least 2.
    pub column_count: usize,
    /// The first rows, which name the columns.
    pub header_row_count: usize,
    /// They cover each place once, row by row.
    pub cells: Vec<Cell>,
}

impl Table {
    /// The texts. A cell that spans has its text in the first place that it covers, and "" in the others.
    pub fn rows(&self) -> Vec<Vec<&str>> {
        let mut rows = vec![vec![""; self.column_count]; self.row_count];
        for cell in &self.cells {
            rows[cell.row][cell.column] = &cell.text;
        }
        rows
    }
}

/// One cell of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// On one line.
    pub text: String,
    /// Where it is.
    pub rect: Rect,
    /// 0 to 100.
    pub confidence: f64,
    /// The first that it covers, from 0.
    pub row: usize,
    /// The same, from the left.
    pub column: usize,
    /// At least 1.
    pub row_span: usize,
    /// At least 1.
    pub column_span: usize,
}

/// The regions of the live `document`, as the library has them.
pub(crate) unsafe fn raw_regions(document: *const sys::gpuimg_document) -> Vec<sys::gpuimg_region> {
    let region = |index| {
        let mut raw = sys::gpuimg_region::default();
        unsafe { sys::gpuimg_document_region(document, index, &mut raw, mem::size_of_val(&raw)) };
        raw
    };
    (0..unsafe { sys::gpuimg_document_region_count(document) }).map(region).collect()
}

impl Region {
    /// `raw` must be a region of the live `document`.
    pub(crate) unsafe fn copy_of(document: *const sys::gpuimg_document, raw: &sys::gpuimg_region) -> Self {
        let table = (raw.cell_count > 0).then(|| Table {
            row_count: raw.row_count as usize,
            column_count: raw.column_count as usize,
            header_row_count: raw.header_row_count as usize,
            cells: (0..raw.cell_count)
                .map(|i| unsafe { Cell::copy_of(document, raw.first_cell + i) })
                .collect(),
        });
        Self {
            role: Role::from_raw(raw.role),
            level: raw.level as usize,
            text: unsafe { text::owned(raw.text) },
            rect: Rect::from_raw([raw.left, raw.top, raw.width, raw.height]),
            confidence: raw.confidence,
            table,
        }
    }
}

impl Cell {
    /// `index` must be that of a cell of the live `document`.
    unsafe fn copy_of(document: *const sys::gpuimg_document, index: i64) -> Self {
        let mut raw = sys::gpuimg_cell::default();
        unsafe { sys::gpuimg_document_cell(document, index, &mut raw, mem::size_of_val(&raw)) };
        Self {
            text: unsafe { text::owned(raw.text) },
            rect: Rect::from_raw([raw.left, raw.top, raw.width, raw.height]),
            confidence: raw.confidence,
            row: raw.row as usize,
            column: raw.column as usize,
            row_span: raw.row_span as usize,
            column_span: raw.column_span as usize,
        }
    }
}
