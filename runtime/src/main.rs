//! The `dexlift` command.

/// It takes huge pages, which spares a short program thousands of page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    dexlift::cli::main()
}
