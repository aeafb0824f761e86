//! How a new order is combined with those that a unit already has.

use super::choice::choice;

choice! {
    /// The three ways to give an order.
    #[cfg_attr(not(feature = "exhaustive"), non_exhaustive)]
    pub enum Way {
        /// The order clears the queue. It replaces the current order, or waits for it if that is
        /// uncancellable.
        Issue = "Issue",
        /// The order joins the end of the queue.
        Append = "Append",
        /// The order displaces the current one, even if that is uncancellable.
        InsertFront = "Insert",
    }
}
