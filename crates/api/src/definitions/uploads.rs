//! Knowledge and datasets: files as people have them, read once by the media module when saved.

use cauce_json::Json;
use cauce_media::{Dataset, DocumentError, MAX_UPLOAD_BYTES, count_characters, plain_text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Blob, FileKind, Kind, Link, Routes, crud};
use crate::{
    Call, Host, MediaJob, Nothing, Operation, Page, Paging, Permission, Problem, Result, Shape,
    Store,
};

const ANY_FILE: Shape = Shape::Raw("application/octet-stream");

pub fn operations() -> Vec<Operation> {
    let mut operations = vec![
        Operation::get("/v1/knowledge/{document}/text", "get_document_text", Permission::Read)
            .about("Gives the text that was read from a document.")
            .in_workspace(document_text),
        Operation::get("/v1/datasets/{dataset}/rows", "list_rows", Permission::Read)
            .about("Lists a dataset's rows as they were read. Each has a cell for every column.")
            .in_workspace(rows),
    ];
    operations.extend(crud::<Documents>([
        "Lists the documents that agents can answer from.",
        "Gives a document as it was uploaded.",
        "Saves a document: Markdown, plain text or a PDF.",
        "Deletes a document.",
    ]));
    operations.extend(crud::<Datasets>([
        "Lists the datasets.",
        "Gives a dataset as it was uploaded.",
        "Saves a table for `dataset` tools to search: CSV, XLSX or JSON.",
        "Deletes a dataset that no tool uses.",
    ]));
    operations
}

impl MediaJob {
    /// Most documents are plain text, and an instance of the module costs more than saving one.
    pub(crate) async fn run(self, host: &dyn Host, file: &[u8]) -> Result<String> {
        match (self == Self::PdfText).then(|| plain_text(file)).flatten() {
            Some(text) => Ok(text.to_owned()),
            None => host.media(self, file.to_vec()).await,
        }
    }
}

struct Documents;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Document")]
struct DocumentSummary {
    /// How much text was read from it.
    characters: usize,
}

impl Kind for Documents {
    const KIND: FileKind = FileKind::Knowledge;
    const ROUTES: Routes = routes!("knowledge", "document", "documents");
    const SHAPE: Shape = ANY_FILE;
    const LARGEST: usize = MAX_UPLOAD_BYTES;
    const MEDIA: Option<MediaJob> = Some(MediaJob::PdfText);

    type Summary = DocumentSummary;

    fn inspect(_: &str, text: &str) -> Result<(DocumentSummary, Vec<Link>)> {
        match count_characters(text) {
            Ok(characters) => Ok((DocumentSummary { characters }, Vec::new())),
            Err(error @ DocumentError::TooLong) => Err(Problem::too_large(error)),
            Err(error @ DocumentError::Empty) => Err(Problem::invalid(error)),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct DocumentText {
    text: String,
}

fn document_text(store: &Store, call: &Call, _: Nothing) -> Result<DocumentText> {
    Ok(DocumentText { text: store.extracted(FileKind::Knowledge, call.param("document"))? })
}

struct Datasets;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Dataset")]
struct DatasetSummary {
    columns: Vec<String>,
    rows: usize,
}

impl Kind for Datasets {
    const KIND: FileKind = FileKind::Dataset;
    const ROUTES: Routes = routes!("datasets", "dataset", "datasets");
    const SHAPE: Shape = ANY_FILE;
    const LARGEST: usize = MAX_UPLOAD_BYTES;
    const MEDIA: Option<MediaJob> = Some(MediaJob::Table);

    type Summary = DatasetSummary;

    fn inspect(_: &str, text: &str) -> Result<(DatasetSummary, Vec<Link>)> {
        let dataset = Dataset::open(text.to_owned()).map_err(Problem::internal)?;
        let (columns, rows) = (dataset.columns().to_vec(), dataset.row_count());
        Ok((DatasetSummary { columns, rows }, Vec::new()))
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "DatasetRow")]
struct Row {
    /// From 1.
    number: usize,
    cells: Vec<Json>,
}

fn rows(store: &Store, call: &Call, paging: Paging) -> Result<Page<Row>> {
    let table = store.extracted(FileKind::Dataset, call.param("dataset"))?;
    // The first line names the columns.
    let lines = table.lines().enumerate().skip(paging.number()?.unwrap_or(0) as usize).skip(1);
    let rows = lines
        .take(paging.rows() as usize)
        .map(|(number, line)| Ok(Row { number, cells: serde_json::from_str(line)? }));
    Ok(Page::new(rows.collect::<Result<_>>()?, &paging, |row| row.number.to_string()))
}

impl Store {
    /// The text that the media module made of a file.
    pub(crate) fn extracted(&self, kind: FileKind, id: &str) -> Result<String> {
        self.etag(kind, id)?;
        Blob::extracted(kind, id).text(self)
    }
}
