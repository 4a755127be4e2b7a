//! `--batch`: one line of JSON out for each line in.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use super::json::Json;
use super::{Argument, Request, Session};
use crate::Error;
use crate::cli::output::{Stdout, complain};
use crate::cli::{Failure, Result, signals, status};

pub fn run(session: &mut Session<'_>, path: &Path) -> Result<u8> {
    let input: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).map_err(|error| Failure::about(path, error))?),
    };
    let (mut input, mut line, mut status) = (BufReader::new(input), Vec::new(), status::SUCCESS);
    for number in 1u64.. {
        line.clear();
        if input.read_until(b'\n', &mut line).map_err(|error| Failure::about(path, error))? == 0 {
            break;
        }
        if line.trim_ascii().is_empty() {
            continue;
        }
        let answer = answer(session, &line).inspect_err(|error| {
            if !matches!(error, Error::Exception(_) | Error::Timeout | Error::Exit(_)) {
                complain(&format!("{}:{number}: {error}", path.display()));
                status = status::BAD_INPUT;
            }
        });
        let answer = session.line(answer);
        if let Some(status) = signals::exit_status() {
            return Ok(status);
        }
        // At once: the other end may be waiting for it, and the next call may never end.
        Stdout.write_all(format!("{answer}\n").as_bytes())?;
    }
    Ok(status)
}

fn answer(session: &mut Session<'_>, line: &[u8]) -> std::result::Result<Json, Error> {
    let text = str::from_utf8(line).map_err(|_| Error::Argument("the line is not UTF-8".to_owned()))?;
    let json = Json::parse(text.trim_start_matches('\u{feff}')).map_err(Error::Argument)?;
    let result = session.answer(&request(&json).map_err(Error::Argument)?)?;
    Ok(session.describe(&result))
}

fn request(json: &Json) -> std::result::Result<Request<'_>, String> {
    let Json::Object(members) = json else { return Err("a line must be a JSON object".to_owned()) };
    let mut request = Request::default();
    for (key, value) in members {
        match (key.as_str(), value) {
            ("method", Json::String(name)) => request.method = Some(String::from_utf16_lossy(name)),
            ("caller", Json::String(name)) => request.callers = vec![String::from_utf16_lossy(name)],
            ("caller", Json::Array(names)) => {
                request.callers =
                    names.iter().map(text_in).collect::<Option<_>>().ok_or("each caller must be a string")?
            }
            ("field", Json::String(name)) => request.field = Some(String::from_utf16_lossy(name)),
            ("value", value) => request.arguments = vec![Argument::Json(value)],
            ("reset", Json::Word(word)) if word == "true" || word == "false" => request.resets = word == "true",
            ("reset", _) => return Err("\"reset\" must be true or false".to_owned()),
            ("keep", Json::String(name)) => request.keep = Some(String::from_utf16_lossy(name)),
            ("args", Json::Array(arguments)) => request.arguments = arguments.iter().map(Argument::Json).collect(),
            ("this", receiver) => request.receiver = Some(receiver),
            ("args", _) => return Err("\"args\" must be an array".to_owned()),
            ("method" | "caller" | "keep" | "field", _) => return Err(format!("{key:?} must be a string")),
            _ => {
                return Err(format!(
                    "unknown key {key:?}; a line can have method, args, this, caller, keep, field, value and reset"
                ));
            }
        }
    }
    Ok(request)
}

fn text_in(json: &Json) -> Option<String> {
    if let Json::String(units) = json { Some(String::from_utf16_lossy(units)) } else { None }
}
