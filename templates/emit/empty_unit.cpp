// No row was packed into this unit, which --exact-units asks for.
