//! The `dexlift` command.

fn main() -> std::process::ExitCode {
    dexlift::cli::main()
}
