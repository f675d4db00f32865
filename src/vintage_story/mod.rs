pub mod entity_type;
pub mod parameter;
