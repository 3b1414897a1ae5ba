if is_active() then close('cancelled') end
