use crate::support::Scratch;

fn header(start: &str, prefix: &str) -> String {
    start.to_string() + &(0..625).map(|cell| format!(",{prefix}_{cell}")).collect::<String>()
}

/// A pentomino across the torus's corner. It has no symmetry, so rows and columns cannot be mixed up.
fn board() -> Vec<bool> {
    (0..625).map(|cell| [600, 601, 24, 0, 25].contains(&cell)).collect()
}

fn row(id: &str, delta: usize) -> String {
    format!("{id},{delta}") + &board().iter().map(|&live| if live { ",1" } else { ",0" }).collect::<String>()
}

fn step(board: &[bool]) -> Vec<bool> {
    let next = |cell: usize| {
        let live = |near: &usize| board[(cell / 25 + 24 + near / 3) % 25 * 25 + (cell + 24 + near % 3) % 25];
        let total = (0..9).filter(live).count();
        total == 3 || (total == 4 && board[cell])
    };
    (0..625).map(next).collect()
}

#[test]
fn rows_are_answered_in_order_however_the_file_was_saved() {
    let input = format!("{}\n{}\n\n{}\n", header("id,delta", "stop"), row("50000", 2), row("7", 1));
    for input in [input.clone(), format!("\u{feff}{}", input.replace('\n', "\r\n").replace(',', ";"))] {
        let output = Scratch::new().pipe(input, "judge reverse --seconds-per-board 60").exits(0).out;
        let lines: Vec<&str> = output.lines().collect();
        assert_eq!((lines.len(), lines[0]), (3, &*header("id", "start")));
        for (line, (id, delta)) in lines[1..].iter().zip([("50000", 2), ("7", 1)]) {
            let mut fields = line.split(',');
            assert_eq!(fields.next(), Some(id));
            let start: Vec<bool> = fields.map(|field| field == "1").collect();
            assert_eq!((0..delta).fold(start, |board, _| step(&board)), board());
        }
    }
}

#[test]
fn bad_rows_are_refused_by_line() {
    let (head, good) = (header("id,delta", "stop"), row("1", 1));
    for (input, cause) in [
        (String::new(), "empty"),
        (good.clone(), "line 1: expected the header"),
        (format!("{head}\r\n\r\n{good}\r\n{}\r\n", &good[..100]), "line 4: expected an id"),
        (format!("{head}\n{}\n", row("1", 0)), "line 2: delta"),
        (format!("{head}\n{good}2\n"), "line 2: stop_624"),
    ] {
        Scratch::new().pipe(input, "judge reverse").refuses(cause);
    }
}
