//! How an order joins those that a unit has.

use super::choice::choice;

choice! {
    /// The three ways to give an order.
    #[non_exhaustive]
    pub enum Way {
        /// It replaces the current order, or waits for it if that is uncancellable, and clears the queue.
        Issue = "Issue",
        /// It joins the end of the queue.
        Append = "Append",
        /// It displaces the current order, whatever its policy.
        InsertFront = "Insert",
    }
}
