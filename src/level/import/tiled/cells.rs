//! Decodes the tiles of every layer, never past the size that the layer declares.

use super::element::Element;
use crate::{
    grid::Grid,
    level::{
        LevelError,
        art::{Block, Cell},
        import::map::MAX_CELLS,
    },
};
use base64::{Engine, engine::general_purpose::STANDARD};
use glam::IVec2;
use std::io::{self, Read};

/// Tiled grows an infinite map by squares of this side.
const CHUNK: i32 = 16;

/// The cells of a map.
pub(super) struct Cells {
    /// The top left tile in Tiled's coordinates: 0,0 unless the map is infinite.
    pub corner: IVec2,
    pub size: IVec2,
    /// One for each tile layer, in the file's order.
    pub layers: Vec<Block>,
}

pub(super) fn read(map: &Element) -> Result<Cells, LevelError> {
    let mut layers = Vec::new();
    find_layers(map, &mut layers);
    if map.flag("infinite") == Some(true) {
        return read_infinite(map, &layers);
    }
    let size = declared_size(map)?;
    check_total(map, layers.iter().map(|layer| declared_size(layer)))?;
    let read_layer = |&layer: &&Element| match layer.child("data") {
        Some(data) => decode(layer, data, data, IVec2::ZERO, declared_size(layer)?),
        None => Err(layer.error("the layer has no data")),
    };
    let layers = layers.iter().map(read_layer).collect::<Result<_, _>>()?;
    Ok(Cells { corner: IVec2::ZERO, size, layers })
}

fn find_layers<'e, 'a>(parent: &'e Element<'a>, layers: &mut Vec<&'e Element<'a>>) {
    for child in &parent.children {
        match &*child.tag {
            "layer" => layers.push(child),
            "group" => find_layers(child, layers),
            _ => {}
        }
    }
}

/// Each chunk of a layer, with the data that holds it.
fn chunks<'e, 'a>(
    layer: &'e Element<'a>,
) -> impl Iterator<Item = (&'e Element<'a>, &'e Element<'a>)> {
    layer.children("data").flat_map(|data| data.children("chunk").map(move |chunk| (data, chunk)))
}

fn read_infinite(map: &Element, layers: &[&Element]) -> Result<Cells, LevelError> {
    check_total(
        map,
        layers.iter().flat_map(|layer| chunks(layer)).map(|(_, chunk)| declared_size(chunk)),
    )?;
    let read_chunk = |layer, (data, chunk): (_, &Element)| {
        let corner = IVec2::new(chunk.number("x")?, chunk.number("y")?);
        if corner.min_element() < -(1 << 24) || corner.max_element() > 1 << 24 {
            return Err(chunk.error("the chunk is too far from the map's origin"));
        }
        decode(layer, data, chunk, corner, declared_size(chunk)?)
    };
    let layers =
        layers.iter().map(|layer| chunks(layer).map(|chunk| read_chunk(layer, chunk)).collect());
    let layers: Vec<Vec<Block>> = layers.collect::<Result<_, LevelError>>()?;

    let filled = |blocks: &Vec<Block>| {
        let tiles = blocks.iter().flat_map(Block::filled).map(|(tile, _)| (tile, tile));
        let (low, high) = tiles.reduce(union)?;
        let chunk = IVec2::splat(CHUNK);
        Some((low.div_euclid(chunk) * CHUNK, (high.div_euclid(chunk) + 1) * CHUNK))
    };
    let bounds: Vec<_> = layers.iter().map(filled).collect();
    let (corner, end) =
        bounds.iter().flatten().copied().reduce(union).ok_or_else(|| {
            map.error("the infinite map has no tiles").with_fix("draw some in Tiled")
        })?;
    let size = end - corner;
    Grid::check_size(size.x as u64, size.y as u64).map_err(|error| {
        map.error(error).with_fix("in Tiled, erase the tiles far from the rest")
    })?;
    check_total(map, bounds.iter().flatten().map(|&(low, high)| Ok(high - low)))?;

    let join = |(blocks, bounds): (Vec<Block>, Option<(IVec2, IVec2)>)| {
        let (corner, end) = bounds.unwrap_or_default();
        let size = end - corner;
        let mut cells = vec![0; size.element_product() as usize];
        for (tile, cell) in blocks.iter().flat_map(Block::filled) {
            cells[((tile.y - corner.y) * size.x + tile.x - corner.x) as usize] = cell;
        }
        Block { corner, size, cells }
    };
    Ok(Cells { corner, size, layers: layers.into_iter().zip(bounds).map(join).collect() })
}

fn union(a: (IVec2, IVec2), b: (IVec2, IVec2)) -> (IVec2, IVec2) {
    (a.0.min(b.0), a.1.max(b.1))
}

fn declared_size(element: &Element) -> Result<IVec2, LevelError> {
    let (width, height) = (element.number("width")?, element.number("height")?);
    Grid::check_size(width, height).map_err(|error| {
        element.error_in("width", error).with_fix("in Tiled, choose Map > Resize Map")
    })?;
    Ok(IVec2::new(width as i32, height as i32))
}

fn check_total(
    map: &Element,
    sizes: impl Iterator<Item = Result<IVec2, LevelError>>,
) -> Result<(), LevelError> {
    let total = sizes.map(|size| Ok(size?.element_product() as u64)).sum::<Result<u64, _>>()?;
    if total > MAX_CELLS { Err(too_many(map)) } else { Ok(()) }
}

pub(super) fn too_many(map: &Element) -> LevelError {
    let cause = format!("the layers have too many tiles in all: the limit is {MAX_CELLS}");
    map.error(cause).with_fix("in Tiled, merge some layers")
}

/// Decodes the text of `node`, which is the element `data` itself or one of its chunks.
fn decode(
    layer: &Element,
    data: &Element,
    node: &Element,
    corner: IVec2,
    size: IVec2,
) -> Result<Block, LevelError> {
    let name = layer.get("name").unwrap_or_default();
    let fail = |cause: String| node.error(format_args!("the layer `{name}` {cause}"));
    let expected = size.element_product() as usize;
    // One more than is right, so that too many shows.
    let most = expected + 1;
    let text = node.text.trim();
    let number = |text: &str| {
        let cause = || format!("holds `{:.20}`, which is not a tile's number", text.trim());
        text.trim_ascii().parse::<Cell>().map_err(|_| fail(cause()))
    };
    let cells = match data.get("encoding") {
        Some("csv") | None => text.split_terminator([',']).take(most).map(number).collect(),
        Some("base64") => unpack(text, data.get("compression").unwrap_or_default(), most)
            .map_err(|error| fail(format!("can't be unpacked: {error}"))),
        Some(other) => Err(fail(format!("has the unknown encoding `{other}`"))),
    };
    let mut cells: Vec<Cell> = cells?;
    let (width, height, count) = (size.x, size.y, cells.len());
    if count < expected {
        return Err(fail(format!(
            "has too few tiles: {count}, where {width}×{height} needs {expected}"
        )));
    }
    if count > expected {
        return Err(fail(format!("has too many tiles: its data is larger than {width}×{height}")));
    }
    cells.shrink_to_fit();
    Ok(Block { corner, size, cells })
}

fn unpack(text: &str, compression: &str, most: usize) -> io::Result<Vec<Cell>> {
    let text: String = text.split_ascii_whitespace().collect();
    let packed = STANDARD.decode(text).map_err(|_| io::Error::other("it is not valid base64"))?;
    let packed = packed.as_slice();
    let mut reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(io::Error::other)?)
        }
        other => return Err(io::Error::other(format!("the compression `{other}` is unknown"))),
    };
    let (mut cells, mut bytes) = (Vec::new(), Vec::new());
    while cells.len() < most {
        bytes.clear();
        let batch = (most - cells.len()).min(1 << 14) * size_of::<Cell>();
        let ended = reader.by_ref().take(batch as u64).read_to_end(&mut bytes)? < batch;
        cells.extend(bytes.as_chunks().0.iter().map(|&bytes| Cell::from_le_bytes(bytes)));
        if ended {
            break;
        }
    }
    Ok(cells)
}
