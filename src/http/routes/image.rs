//! A map as a picture, to see at once whether the right cells are blocked.

use std::io::Write;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use png::{ColorType, Compression, Encoder, EncodingError};
use utoipa::IntoParams;

use super::map_request::{MapRead, ReadParams};
use super::preconditions::unless_held;
use crate::engine::{Area, Cost, Fault, Limit, PreparedMap};
use crate::http::params::Params;
use crate::http::problem::{Code, Problem};
use crate::service::{JobKind, MapVersion, Service, estimate};

const BLACK: u8 = 0;
const WHITE: u8 = 255;
/// The dearest terrain is still easy to tell from a wall.
const DARKEST_FREE: u8 = 80;
/// Keeps the grey of a map's only dear terrain from looking like a wall.
const LARGEST_STEP: usize = 64;

const MAX_SCALE: u32 = 64;

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
struct ImageParams {
    /// How many pixels a side of a cell takes; 1 by default.
    #[param(minimum = 1, maximum = 64)]
    scale: Option<u32>,
}

/// See a map
///
/// A grey square for each cell: blocked cells are black, the cheapest terrain is white, and each dearer one is darker.
#[utoipa::path(
    get, path = "/maps/{id}/image.png", tag = "maps", params(ImageParams, ReadParams),
    responses((status = 200, description = "The map under its own costs.", content_type = "image/png")),
)]
pub async fn get_image(
    State(service): State<Arc<Service>>,
    uri: Uri,
    MapRead { version, precondition }: MapRead,
) -> Result<Response, Problem> {
    let params = ImageParams { scale: Params::of(&uri).take("scale")? };
    let (scale, layout) = (params.scale.unwrap_or(1), version.map.layout());
    Fault::unless_within("scale", scale.into(), 1.0, MAX_SCALE.into())?;
    let (width, height) = (layout.width() * scale, layout.height() * scale);
    if scale > 1 && u64::from(width) * u64::from(height) > service.limits.max_cells {
        let detail = format!("the image would have {width} × {height} pixels, over {}", service.limits.max_cells);
        return Err(Fault::over(Limit::MapCells, detail).at("/scale").into());
    }
    unless_held(&precondition, version.version, image(&service, version, scale)).await
}

async fn image(service: &Service, current: Arc<MapVersion>, scale: u32) -> Result<Response, Problem> {
    let image = service.pool.run(JobKind::Request, estimate::UNKNOWN, move || draw(&current.map, scale)).await?;
    let image = image.map_err(|error| Problem::new(Code::Internal, format!("the image cannot be written: {error}")))?;
    Ok(([(header::CONTENT_TYPE, "image/png")], image).into_response())
}

fn draw(map: &PreparedMap, scale: u32) -> Result<Vec<u8>, EncodingError> {
    let (layout, greys) = (map.layout(), greys(&map.terrain_costs()));
    let (origin, mut floors) = (layout.origin(), map.floors());
    if floors.is_empty() {
        floors.push(Area::new(origin.x, origin.y, layout.width() as i32, layout.height() as i32));
    }
    let mut image = Vec::new();
    let mut encoder = Encoder::new(&mut image, layout.width() * scale, layout.height() * scale);
    encoder.set_color(ColorType::Grayscale);
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer()?;
    let (mut ids, mut pixels) = (Vec::new(), Vec::new());
    for y in 0..layout.height() {
        layout.read_row(y, &mut ids);
        pixels.clear();
        pixels.resize(ids.len(), BLACK);
        for floor in floors.iter().filter(|floor| (floor.y..floor.y + floor.height).contains(&(origin.y + y as i32))) {
            let columns = (floor.x - origin.x) as usize..(floor.x - origin.x + floor.width) as usize;
            pixels[columns.clone()]
                .iter_mut()
                .zip(&ids[columns])
                .for_each(|(pixel, id)| *pixel = greys[usize::from(*id)]);
        }
        if scale > 1 {
            pixels = pixels.iter().flat_map(|grey| std::iter::repeat_n(*grey, scale as usize)).collect();
        }
        (0..scale).try_for_each(|_| rows.write_all(&pixels))?;
    }
    rows.finish()?;
    writer.finish()?;
    Ok(image)
}

/// Greys follow the order of the costs, not their size, so that close costs stay apart beside a huge one.
fn greys(costs: &[Cost]) -> Vec<u8> {
    let price = |cost: &Cost| if let Cost::Enter(price) = cost { Some(*price) } else { None };
    let mut prices: Vec<f64> = costs.iter().filter_map(price).collect();
    prices.sort_by(f64::total_cmp);
    prices.dedup();
    let steps = prices.len().saturating_sub(1).max(1);
    let range = usize::from(WHITE - DARKEST_FREE).min(steps * LARGEST_STEP);
    let grey = |price: f64| WHITE - (prices.partition_point(|other| *other < price) * range).div_ceil(steps) as u8;
    costs.iter().map(|cost| price(cost).map_or(BLACK, grey)).collect()
}
