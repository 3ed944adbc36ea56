from sparklight.gym._batch_2d import Batch as Batch
